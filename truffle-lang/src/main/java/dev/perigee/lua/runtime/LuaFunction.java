package dev.perigee.lua.runtime;

import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.GuestFunction;
import dev.perigee.jit.guest.InstructionNode;
import dev.perigee.jit.guest.Speculation;
import dev.perigee.jit.tier.CodeState;
import dev.perigee.lua.heap.Cells;
import dev.perigee.lua.heap.Pairs;
import org.jspecify.annotations.Nullable;

/**
 * The code that closures share, in one context. It lives as long as its <em>anchor</em>, a heap
 * object in its slot that its closures keep alive and that holds what its nodes refer to.
 */
public abstract sealed class LuaFunction implements GuestFunction, Runnable
    permits ScriptFunction, BuiltinFunction {
  /** Holds the tuple of a vararg function's extra arguments, or of a Java builtin's arguments. */
  public static final int VARARGS_REGISTER = 1;

  private final LuaContext context;
  private final int slot;
  private final int registerCount;
  private final Speculation alive = new Speculation();
  private final CodeState codeState;
  private InstructionNode @Nullable [] instructions;

  LuaFunction(LuaContext context, long anchor, int registerCount, boolean compiles) {
    this.context = context;
    this.registerCount = registerCount;
    slot = context.heap().slots().weak(anchor, this);
    codeState = context.jit().register(this, compiles);
  }

  static long newAnchor(LuaContext context) {
    return Cells.of(context.vm(), Word.NIL);
  }

  public final LuaContext context() {
    return context;
  }

  /** Whether Lua sees it as a C function: no lines, no locals, and never tail-called. */
  public abstract boolean isBuiltin();

  /** Whether levels and tracebacks pass over its frames. */
  public abstract boolean isHidden();

  /** Whether its frames may catch errors; they then have {@link Protection}'s registers. */
  abstract boolean protects();

  abstract InstructionNode[] build();

  final InstructionNode[] instructions() {
    InstructionNode[] built = instructions;
    if (built == null) {
      built = build();
      instructions = built;
    }
    return built;
  }

  final CodeState codeState() {
    return codeState;
  }

  final long anchor() {
    return context.heap().slots().get(slot);
  }

  /** Keeps a heap object alive for as long as this function is. */
  public final void retain(long object) {
    long vm = context.vm();
    Cells.set(vm, anchor(), Pairs.of(vm, object, Cells.get(anchor())));
  }

  /** Whether the interpreter has started it, so that it has nodes and profiles. */
  final boolean hasRun() {
    InstructionNode[] built = instructions;
    return built != null && built[0].executions() > 0;
  }

  @Override
  public final boolean hasSource() {
    return !isBuiltin();
  }

  @Override
  public final int slot() {
    return slot;
  }

  @Override
  public final int registerCount() {
    return registerCount;
  }

  @Override
  public final Speculation alive() {
    return alive;
  }

  @Override
  public final int instructionCount() {
    return instructions().length;
  }

  @Override
  public final InstructionNode instruction(int pc) {
    return instructions()[pc];
  }

  /** The anchor has died. */
  @Override
  public void run() {
    alive.invalidate();
    context.jit().unregister(this);
  }
}
