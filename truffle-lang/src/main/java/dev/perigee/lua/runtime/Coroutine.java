package dev.perigee.lua.runtime;

import dev.perigee.gc.heap.Peer;
import dev.perigee.gc.memory.Word;
import dev.perigee.gc.stack.Frame;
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

  private final CallStack stack;
  private Status status = Status.SUSPENDED;
  private @Nullable Tracer tracer;

  /** Who resumed it, while it is running or normal. */
  @Nullable Coroutine resumer;

  /** Its Lua value, while it is running or normal. */
  long self = Word.NIL;

  /** Its share of the context's state, while another is running. */
  long toClose = Word.NIL;

  long nesting = Word.ofSmallInteger(0);

  /** What it died of, until it is closed; otherwise {@link Word#NONE}. */
  long error = Word.NONE;

  /** Whether it is listed as one that may refer to young objects. */
  boolean dirty;

  boolean released;

  /** How many of the context's requests to expand every stack it has seen. */
  int expansions;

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

  Coroutine(CallStack stack, long body) {
    this.stack = stack;
    Frame.set(stack.frame(), BODY_REGISTER, body);
  }

  public static Coroutine of(long vm, long thread) {
    return (Coroutine) Userdata.peer(vm, thread);
  }

  public CallStack stack() {
    return stack;
  }

  public Status status() {
    return status;
  }

  void setStatus(Status value) {
    status = value;
  }

  public boolean hasFailed() {
    return error != Word.NONE;
  }

  /** Only if it {@link #hasFailed}. */
  public long error() {
    return error;
  }

  /** Forgets the error, once closing has reported it. */
  public void clearError() {
    error = Word.NONE;
  }

  public @Nullable Tracer tracer() {
    return tracer;
  }

  public void setTracer(@Nullable Tracer value) {
    if (value != null) {
      stack.expandAll();
    }
    tracer = value;
  }

  @Override
  public void updateReferences(LongUnaryOperator relocate) {
    stack.updateRoots(relocate);
    toClose = relocate.applyAsLong(toClose);
    if (error != Word.NONE) {
      error = relocate.applyAsLong(error);
    }
  }

  @Override
  public void release() {
    released = true;
    stack.free();
  }
}
