package dev.perigee.lua.runtime;

import dev.perigee.gc.memory.Memory;
import dev.perigee.gc.memory.Vm;
import dev.perigee.gc.memory.Word;
import dev.perigee.gc.stack.StackRecord;
import dev.perigee.lua.heap.Regions;
import dev.perigee.lua.heap.Roots;
import dev.perigee.lua.heap.Userdata;

/**
 * What changes when control passes between coroutines, in raw memory so that it compiles. Each
 * coroutine has a {@link StackRecord}, whose address names it here. The stacks themselves change
 * places in the call of {@link Coroutines#switcher} that must follow {@link #enter} or {@link
 * #leave}.
 */
public final class Handover {
  /** The ordinal of its {@link Coroutine.Status}, in 32 bits. */
  static final int STATUS = StackRecord.LANGUAGE_FIELDS;

  /** The index of its {@link Coroutine} among the heap's peers, in 32 bits. */
  static final int PEER = STATUS + 4;

  /** The record of who resumed it and its own Lua value, while it is running or normal. */
  static final int RESUMER = STATUS + 8;

  static final int SELF = RESUMER + 8;

  /** Its share of the context's state, while another is running. */
  static final int TO_CLOSE = SELF + 8;

  static final int NESTING = TO_CLOSE + 8;

  /** What it died of, until it is closed; otherwise {@link Word#NONE}. */
  static final int ERROR = NESTING + 8;

  static final int RECORD_BYTES = ERROR + 8;

  private Handover() {}

  public static long running(long vm) {
    return Vm.get(vm, Vm.RUNNING_STACK);
  }

  public static boolean isSuspended(long record) {
    return status(record) == Coroutine.Status.SUSPENDED.ordinal();
  }

  /** The Lua value of the running coroutine. */
  public static long runningThread(long vm) {
    return get(running(vm), SELF);
  }

  /** Only the main coroutine runs without having been resumed. */
  public static boolean isMainRunning(long vm) {
    return raw(running(vm), RESUMER) == 0;
  }

  public static boolean canYield(long vm, long record) {
    return Nesting.canYield(record == running(vm) ? Nesting.save(vm) : raw(record, NESTING));
  }

  public static boolean hasFailed(long record) {
    return error(record) != Word.NONE;
  }

  public static long error(long record) {
    return get(record, ERROR);
  }

  /** The running coroutine resumes {@code thread}. */
  public static void enter(long vm, long thread, boolean mayYield) {
    long target = Userdata.recordOf(thread);
    long nesting = Nesting.forResume(vm, raw(target, NESTING), mayYield);
    set(target, SELF, thread);
    Memory.storeLong(target, RESUMER, running(vm), Regions.COROUTINE);
    pass(vm, target, Coroutine.Status.NORMAL, nesting);
  }

  /** The running coroutine gives control back, and is left with this status. */
  public static void leave(long vm, Coroutine.Status status) {
    long leaving = running(vm);
    long target = raw(leaving, RESUMER);
    set(leaving, SELF, Word.NIL);
    pass(vm, target, status, raw(target, NESTING));
  }

  private static void pass(long vm, long target, Coroutine.Status left, long nesting) {
    long leaving = running(vm);
    setStatus(leaving, left);
    set(leaving, TO_CLOSE, Roots.get(vm, Roots.TO_CLOSE));
    Memory.storeLong(leaving, NESTING, Nesting.save(vm), Regions.COROUTINE);
    setStatus(target, Coroutine.Status.RUNNING);
    Roots.set(vm, Roots.TO_CLOSE, get(target, TO_CLOSE));
    set(target, TO_CLOSE, Word.NIL);
    Nesting.restore(vm, nesting);
    Vm.set(vm, Vm.NEXT_STACK, target);
  }

  /** The ordinal of its {@link Coroutine.Status}. */
  public static long status(long record) {
    return Memory.loadInt(record, STATUS, Regions.COROUTINE);
  }

  static void setStatus(long record, Coroutine.Status status) {
    Memory.storeInt(record, STATUS, status.ordinal(), Regions.COROUTINE);
  }

  static long raw(long record, int field) {
    return Memory.loadLong(record, field, Regions.COROUTINE);
  }

  static long get(long record, int field) {
    return Memory.loadValue(record, field, Regions.COROUTINE);
  }

  static void set(long record, int field, long word) {
    Memory.initValue(record, field, word, Regions.COROUTINE);
  }
}
