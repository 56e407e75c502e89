package dev.perigee.gc.memory;

/**
 * The context block: the state that Java and compiled code share, at offsets from an address that
 * all code calls {@code vm}. A context is one reservation of address space:
 *
 * <pre>
 * old and large objects | vm: fields, scratch areas, transfer area, slots | young objects
 * </pre>
 */
public final class Vm {
  /** The next free young address. */
  public static final int ALLOCATION_TOP = 0;

  /** A poll stops when the top is above this; zero asks for a stop. Allocation ignores it. */
  public static final int POLL_LIMIT = 8;

  /** The end of the running guest stack. */
  public static final int STACK_LIMIT = 16;

  public static final int REMEMBERED_TOP = 24;

  /** Passing this asks for a collection; the buffer has room well beyond it. */
  public static final int REMEMBERED_LIMIT = 32;

  /** How many values the transfer area holds. */
  public static final int TRANSFER_COUNT = 40;

  /** The function being called, between a call and the callee's first instruction. */
  public static final int CALLEE = 48;

  /** Lets Java find the heap from this block. */
  public static final int HEAP_INDEX = 56;

  /** The record of the running stack, and of the one that a switch is to go to. */
  public static final int RUNNING_STACK = 64;

  public static final int NEXT_STACK = 72;

  /** From here to {@link #JIT_FIELDS} is the language's; it starts zeroed. */
  public static final int LANGUAGE_FIELDS = 80;

  /** From here to {@link #LANGUAGE_TABLES} is the JIT's: saved registers and helper frames. */
  public static final int JIT_FIELDS = 1024;

  /** From here to {@link #TRANSFER} is the language's; it starts zeroed. */
  public static final int LANGUAGE_TABLES = 128 << 10;

  /** Arguments on their way to a callee and results on their way back. Never a root. */
  public static final int TRANSFER = 1 << 20;

  public static final int TRANSFER_CAPACITY = 1 << 20;

  /** Slots: a reference that the collector updates, then a payload word that it ignores. */
  public static final int SLOTS = TRANSFER + TRANSFER_CAPACITY * Long.BYTES;

  public static final int SLOT_SIZE = 16;

  /** In a function's slot, the payload is the native address at which calls enter it. */
  public static final int SLOT_PAYLOAD = 8;

  private Vm() {}

  public static long get(long vm, int field) {
    return Memory.loadLong(vm, field, Region.CONTEXT);
  }

  public static void set(long vm, int field, long value) {
    Memory.storeLong(vm, field, value, Region.CONTEXT);
  }

  /** Makes the next poll stop. Any thread may call it. */
  public static void requestSafepoint(long vm) {
    set(vm, POLL_LIMIT, 0);
  }

  public static boolean shouldStop(long vm) {
    return get(vm, ALLOCATION_TOP) > get(vm, POLL_LIMIT);
  }
}
