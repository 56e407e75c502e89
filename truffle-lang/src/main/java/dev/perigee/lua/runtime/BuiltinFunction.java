package dev.perigee.lua.runtime;

import dev.perigee.jit.guest.InstructionNode;
import dev.perigee.lua.heap.Cells;
import dev.perigee.lua.heap.Closures;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** A {@link Builtin} in one context, or one call site's private copy of that. */
public final class BuiltinFunction extends LuaFunction {
  private final Builtin builtin;
  private final Builtin.Style style;
  private final @Nullable BuiltinFunction original;
  private final BitSet allRegisters = new BitSet();

  BuiltinFunction(
      LuaContext context, long anchor, Builtin builtin, @Nullable BuiltinFunction original) {
    super(context, anchor, builtin.registerCount(), original == null && compiles(builtin.style()));
    this.builtin = builtin;
    this.original = original;
    style = builtin.style();
    allRegisters.set(0, builtin.registerCount());
  }

  private static boolean compiles(Builtin.Style style) {
    return style == Builtin.Style.INLINED || style == Builtin.Style.PROTECTING;
  }

  public Builtin builtin() {
    return builtin;
  }

  /** A function value whose cells hold these values. */
  public long newClosure(long... upvalues) {
    long vm = context().vm();
    long closure = Closures.allocate(vm, entrySlot(), upvalues.length, true);
    for (int i = 0; i < upvalues.length; i++) {
      Closures.initCell(closure, i, Cells.of(vm, upvalues[i]));
    }
    return closure;
  }

  /** What a call site in {@code caller} should run: a copy with its own profiles, if it has any. */
  public BuiltinFunction copyFor(LuaFunction caller) {
    return compiles(style) ? new BuiltinFunction(context(), caller.anchor(), builtin, this) : this;
  }

  @Override
  public boolean isBuiltin() {
    return true;
  }

  @Override
  public boolean isHidden() {
    return style == Builtin.Style.HIDDEN || style == Builtin.Style.SWITCH;
  }

  @Override
  boolean protects() {
    return style == Builtin.Style.PROTECTING || style == Builtin.Style.HIDDEN;
  }

  @Override
  InstructionNode[] build() {
    return builtin.build(this);
  }

  @Override
  public String name() {
    return builtin.name();
  }

  @Override
  public String locate(int pc) {
    return name();
  }

  @Override
  public int entrySlot() {
    return original == null ? slot() : original.slot();
  }

  @Override
  public Inlining inlining() {
    // The shared original has the profiles of all callers, and may call itself.
    return original != null && hasRun() ? Inlining.ALWAYS : Inlining.NEVER;
  }

  @Override
  public BitSet liveBefore(int pc) {
    return allRegisters;
  }

  @Override
  public BitSet liveDuringCall(int pc) {
    return allRegisters;
  }

  @Override
  public int loopEnd(int pc) {
    return builtin.repeats(pc) ? pc : -1;
  }

  @Override
  public BitSet writtenIn(int fromPc, int toPc) {
    return allRegisters;
  }
}
