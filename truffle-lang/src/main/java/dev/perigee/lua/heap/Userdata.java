package dev.perigee.lua.heap;

import dev.perigee.gc.heap.Heap;
import dev.perigee.gc.heap.Peer;
import dev.perigee.gc.memory.Allocation;
import dev.perigee.gc.memory.Header;
import dev.perigee.gc.memory.Memory;
import dev.perigee.gc.memory.Region;
import dev.perigee.gc.memory.Word;

/** Objects that stand for a Java object: full userdata, and threads. They have no user values. */
public final class Userdata {
  private static final int WORDS = 3;
  private static final long RAW_MARK = Word.ofToken(0);

  private Userdata() {}

  /** A userdata with no metatable, whose peer is released when it dies. */
  public static long create(long vm, Peer peer) {
    return allocate(vm, Kind.USERDATA, peer);
  }

  /** The same, with a slot whose content compiled code can reach. The peer frees the slot. */
  public static long create(long vm, Peer peer, int storageSlot) {
    long object = create(vm, peer);
    Memory.storeInt(object, Header.DESCRIPTOR, storageSlot, Region.FIXED);
    return object;
  }

  /** The content of a userdata's slot, or nil if it has none. */
  public static long storage(long vm, long object) {
    long slot = Memory.loadInt(object, Header.DESCRIPTOR, Region.FIXED);
    return slot == 0 ? Word.NIL : Memory.loadValue(vm, slot, Region.RAW);
  }

  /** A thread keeps a raw address in place of a metatable, marked so that it is no reference. */
  public static long createThread(long vm, Peer peer, long record) {
    long thread = allocate(vm, Kind.THREAD, peer);
    Memory.storeLong(thread, Values.METATABLE, record + RAW_MARK, Region.FIXED);
    return thread;
  }

  public static long recordOf(long thread) {
    return Memory.loadLong(thread, Values.METATABLE, Region.FIXED) - RAW_MARK;
  }

  public static int peerIndex(long object) {
    return (int) Header.length(object);
  }

  private static long allocate(long vm, int kind, Peer peer) {
    long object = Allocation.record(vm, kind, WORDS);
    Memory.storeLong(object, Header.HASH, 0, Regions.IDENTITY);
    Memory.initValue(object, Values.METATABLE, Word.NIL, Regions.METATABLE);
    Memory.storeInt(object, Header.LENGTH, Heap.of(vm).attach(object, peer), Region.FIXED);
    return object;
  }

  public static Peer peer(long vm, long object) {
    return Heap.of(vm).peer(peerIndex(object));
  }
}
