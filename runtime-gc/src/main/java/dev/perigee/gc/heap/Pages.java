package dev.perigee.gc.heap;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;

/** Address space from the operating system, committed when first touched. */
final class Pages {
  /** A multiple of every page size in use. */
  static final long PAGE = 64 << 10;

  static final long HUGE_PAGE = 2 << 20;

  private static final long PROT_READ_WRITE = 3;
  private static final long MAP_PRIVATE_ANONYMOUS_NORESERVE = 0x4022;
  private static final long MADV_DONTNEED = 4;
  private static final long MADV_HUGEPAGE = 14;

  private static final Linker LINKER = Linker.nativeLinker();

  /**
   * Each shape of downcall costs milliseconds to link, so all three functions share that of {@code
   * mmap}: arguments travel in registers, and a function ignores those that it does not take.
   */
  @SuppressWarnings("restricted")
  private static final MethodHandle CALL =
      LINKER.downcallHandle(
          FunctionDescriptor.of(
              ValueLayout.JAVA_LONG,
              ValueLayout.JAVA_LONG,
              ValueLayout.JAVA_LONG,
              ValueLayout.JAVA_LONG,
              ValueLayout.JAVA_LONG,
              ValueLayout.JAVA_LONG,
              ValueLayout.JAVA_LONG));

  private static final MemorySegment MMAP = LINKER.defaultLookup().findOrThrow("mmap");
  private static final MemorySegment MUNMAP = LINKER.defaultLookup().findOrThrow("munmap");
  private static final MemorySegment MADVISE = LINKER.defaultLookup().findOrThrow("madvise");

  private Pages() {}

  static long reserve(long bytes) {
    long address = call(MMAP, 0, bytes, PROT_READ_WRITE, MAP_PRIVATE_ANONYMOUS_NORESERVE);
    if (address == -1) {
      throw new IllegalStateException(
          "cannot reserve " + (bytes >> 20) + " MB of address space for the heap");
    }
    return address;
  }

  static void unreserve(long address, long bytes) {
    call(MUNMAP, address, bytes, 0, 0);
  }

  /** Gives whole pages back. If it succeeds, which locked pages prevent, they read as zero. */
  static boolean release(long address, long bytes) {
    return (int) call(MADVISE, address, bytes, MADV_DONTNEED, 0) == 0;
  }

  /** Only a hint: a kernel without transparent huge pages refuses it. */
  static void preferHuge(long address, long bytes) {
    call(MADVISE, address, bytes, MADV_HUGEPAGE, 0);
  }

  static long alignUp(long value, long alignment) {
    return value + alignment - 1 & -alignment;
  }

  private static long call(MemorySegment function, long address, long bytes, long a, long b) {
    try {
      return (long) CALL.invokeExact(function, address, bytes, a, b, -1L, 0L);
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new AssertionError("a downcall throws no checked exception", e);
    }
  }
}
