package dev.perigee.lua.runtime;

import dev.perigee.gc.heap.Peer;
import dev.perigee.gc.memory.Word;
import dev.perigee.gc.stack.Frame;
import dev.perigee.gc.stack.GuestStack;
import dev.perigee.gc.stack.StackRecord;
import dev.perigee.jit.tier.CallStack;
import dev.perigee.lua.heap.Userdata;
import java.util.Locale;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A Lua thread: a guest stack, whose bottom frame runs the body and catches what closing raises.
 */
public final class Coroutine implements Peer {
  /** The bottom frame's register that holds the body until it starts. */
  public static final int BODY_REGISTER = Protection.ERROR;

  private static final Status[] STATUSES = Status.values();

  /** The address of its {@link Handover} record. */
  final long record;

  /** Whether it is listed as one that may refer to young objects. */
  boolean dirty;

  boolean released;

  /** How many of the context's requests to expand every stack it has seen. */
  int expansions;

  private final CallStack stack;
  private final GuestStack recordMemory;
  private final BuiltinFunction switcher;
  private @Nullable Tracer tracer;

  /** As {@code coroutine.status} has them. */
  public enum Status {
    SUSPENDED,
    RUNNING,
    NORMAL,
    DEAD;

    public String text() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  Coroutine(CallStack stack, GuestStack recordMemory, BuiltinFunction switcher, long body) {
    this.stack = stack;
    this.recordMemory = recordMemory;
    this.switcher = switcher;
    record = recordMemory.base();
    Handover.set(record, StackRecord.FRAME, 0);
    Handover.setStatus(record, Status.SUSPENDED);
    Handover.set(record, Handover.RESUMER, 0);
    Handover.set(record, Handover.SELF, Word.NIL);
    Handover.set(record, Handover.TO_CLOSE, Word.NIL);
    Handover.set(record, Handover.NESTING, Word.ofSmallInteger(0));
    clearError();
    Frame.set(stack.frame(), BODY_REGISTER, body);
  }

  public static Coroutine of(long vm, long thread) {
    return (Coroutine) Userdata.peer(vm, thread);
  }

  /** Takes the stack back from compiled code, which will need Java's help to switch to it. */
  public CallStack stack() {
    long waiting = Handover.raw(record, StackRecord.FRAME);
    if (waiting != 0) {
      Handover.set(record, StackRecord.FRAME, 0);
      stack.takeOver(waiting, null);
      stack.start(switcher);
    }
    return stack;
  }

  /** Lets compiled code switch to the stack, which waits in a switch. */
  void offerToCompiledCode(long limit) {
    stack.prepareForCompiledCode();
    Handover.set(record, StackRecord.FRAME, stack.frame());
    Handover.set(record, StackRecord.LIMIT, limit);
  }

  public Status status() {
    return STATUSES[(int) Handover.status(record)];
  }

  public boolean hasFailed() {
    return Handover.hasFailed(record);
  }

  /** Only if it {@link #hasFailed}. */
  public long error() {
    return Handover.error(record);
  }

  /** Forgets the error, once closing has reported it. */
  public void clearError() {
    Handover.set(record, Handover.ERROR, Word.NONE);
  }

  public @Nullable Tracer tracer() {
    return tracer;
  }

  public void setTracer(@Nullable Tracer value) {
    if (value != null) {
      stack().expandAll();
    }
    tracer = value;
  }

  @Override
  public void updateReferences(LongUnaryOperator relocate) {
    stack().updateRoots(relocate);
    update(Handover.TO_CLOSE, relocate);
    if (hasFailed()) {
      update(Handover.ERROR, relocate);
    }
  }

  void update(int field, LongUnaryOperator relocate) {
    Handover.set(record, field, relocate.applyAsLong(Handover.get(record, field)));
  }

  @Override
  public void release() {
    released = true;
    stack.free();
    recordMemory.free();
  }
}
