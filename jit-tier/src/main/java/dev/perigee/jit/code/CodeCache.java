package dev.perigee.jit.code;

import dev.perigee.gc.memory.Memory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The memory that machine code runs from: shared anonymous pages, mapped once to execute and once
 * to write, so that no page is both and none is ever re-protected. It is never unmapped.
 */
public final class CodeCache {
  /** Every piece starts on a cache line, and each line has one owner. */
  public static final int ALIGNMENT = 64;

  private static final int LINES_PER_TABLE = 1024;
  private static final int PROT_READ = 1;
  private static final int PROT_WRITE = 2;
  private static final int PROT_EXEC = 4;
  private static final int MAP_SHARED = 1;
  private static final int MAP_ANONYMOUS = 0x20;
  private static final int MAP_NORESERVE = 0x4000;
  private static final int MREMAP_MAYMOVE = 1;
  private static final int MFD_CLOEXEC = 1;

  private final int capacity;
  private final long executable;
  private final long writable;
  private boolean reuses = true;

  /** Lengths by offset; no two of the ranges touch. */
  private final TreeMap<Integer, Integer> free = new TreeMap<>();

  /** Read without the lock: whoever has an address in a piece got it after its registration. */
  private final @Nullable InstalledCode[] @Nullable [] owners;

  /**
   * Reserves a multiple of the page size, under 2 GiB so that all calls are near.
   *
   * @throws UnsupportedOperationException if the system refuses executable memory
   */
  public CodeCache(int capacity) {
    this.capacity = capacity;
    Views anonymous = mapAnonymous();
    Views views = anonymous != null ? anonymous : mapFile();
    executable = views.executable();
    writable = views.writable();
    free.put(0, capacity);
    owners = new InstalledCode[Math.ceilDiv(capacity, ALIGNMENT * LINES_PER_TABLE)][];
  }

  /** The executable address of the lowest free range that is large enough. */
  public synchronized long allocate(int bytes) {
    int length = rounded(bytes);
    for (Map.Entry<Integer, Integer> range : free.entrySet()) {
      int start = range.getKey();
      int rest = range.getValue() - length;
      if (rest >= 0) {
        free.remove(start);
        if (rest > 0) {
          free.put(start + length, rest);
        }
        return executable + start;
      }
    }
    throw new CodeCacheFullException(bytes, capacity);
  }

  public void write(long address, byte[] bytes) {
    Memory.write(address - executable + writable, bytes, 0, bytes.length);
  }

  /** The code that holds an address. */
  public InstalledCode codeAt(long address) {
    InstalledCode code = find(address);
    if (code == null) {
      throw new IllegalArgumentException("no compiled code at 0x" + Long.toHexString(address));
    }
    return code;
  }

  /** Null for a stub, for code that has been released, and for any address outside the cache. */
  public @Nullable InstalledCode find(long address) {
    long offset = address - executable;
    if (offset >= 0 && offset < capacity) {
      int line = (int) offset / ALIGNMENT;
      @Nullable InstalledCode[] table = owners[line / LINES_PER_TABLE];
      return table == null ? null : table[line % LINES_PER_TABLE];
    }
    return null;
  }

  synchronized void setOwner(long address, int bytes, @Nullable InstalledCode code) {
    int first = (int) (address - executable) / ALIGNMENT;
    for (int line = first; line < first + rounded(bytes) / ALIGNMENT; line++) {
      @Nullable InstalledCode[] table = owners[line / LINES_PER_TABLE];
      if (table == null) {
        table = new InstalledCode[LINES_PER_TABLE];
        owners[line / LINES_PER_TABLE] = table;
      }
      table[line % LINES_PER_TABLE] = code;
    }
  }

  /** For profilers that know code by its address alone. */
  public synchronized void stopReusing() {
    reuses = false;
  }

  synchronized void release(long address, int bytes) {
    setOwner(address, bytes, null);
    if (!reuses) {
      return;
    }
    int start = (int) (address - executable);
    int end = start + rounded(bytes);
    Integer after = free.remove(end);
    if (after != null) {
      end += after;
    }
    Map.Entry<Integer, Integer> before = free.lowerEntry(start);
    if (before != null && before.getKey() + before.getValue() == start) {
      start = before.getKey();
    }
    free.put(start, end - start);
  }

  private static int rounded(int bytes) {
    return bytes + ALIGNMENT - 1 & -ALIGNMENT;
  }

  private record Views(long executable, long writable) {}

  /** Linux perf reads its map only for memory that has no file. Emulators may refuse this. */
  private @Nullable Views mapAnonymous() {
    long code = map(-1, PROT_READ | PROT_EXEC);
    long twin =
        NativeCalls.call(NativeCalls.lookUp("mremap"), code, 0, capacity, MREMAP_MAYMOVE, 0, 0);
    if (twin == -1) {
      NativeCalls.call(NativeCalls.lookUp("munmap"), code, capacity, 0);
      return null;
    }
    MemorySegment mprotect = NativeCalls.lookUp("mprotect");
    check((int) NativeCalls.call(mprotect, twin, capacity, PROT_READ | PROT_WRITE), "open");
    return new Views(code, twin);
  }

  private Views mapFile() {
    int file = createFile();
    try {
      check((int) NativeCalls.call(NativeCalls.lookUp("ftruncate"), file, capacity, 0), "size");
      return new Views(map(file, PROT_READ | PROT_EXEC), map(file, PROT_READ | PROT_WRITE));
    } finally {
      NativeCalls.call(NativeCalls.lookUp("close"), file, 0, 0);
    }
  }

  private static int createFile() {
    try (Arena arena = Arena.ofConfined()) {
      long name = arena.allocateFrom("perigee-code").address();
      int file = (int) NativeCalls.call(NativeCalls.lookUp("memfd_create"), name, MFD_CLOEXEC, 0);
      check(file, "create");
      return file;
    }
  }

  private long map(int file, int protection) {
    MemorySegment mmap = NativeCalls.lookUp("mmap");
    int flags = file < 0 ? MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE : MAP_SHARED;
    long address = NativeCalls.call(mmap, 0, capacity, protection, flags, file, 0);
    check(address, "map");
    return address;
  }

  private static void check(long result, String step) {
    if (result == -1) {
      throw new UnsupportedOperationException("cannot " + step + " the memory for machine code");
    }
  }
}
