package dev.perigee.lua.runtime;

import dev.perigee.jit.guest.HeapConstant;
import dev.perigee.jit.guest.InstructionNode;
import dev.perigee.lua.bytecode.ChunkName;
import dev.perigee.lua.bytecode.ControlFlow;
import dev.perigee.lua.bytecode.Prototype;
import dev.perigee.lua.heap.Literals;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** A function written in Lua. Its frame has three registers of its own before the bytecode's. */
public final class ScriptFunction extends LuaFunction {
  /** Lets {@code <=} remember, during a call, which metamethod it chose. */
  public static final int SCRATCH_REGISTER = 2;

  /** The frame register that is the bytecode's register 0. */
  public static final int FIRST_REGISTER = 3;

  /** Roughly what the Java side costs, so that loading code in a loop leads to collections. */
  private static final int BYTES_PER_INSTRUCTION = 160;

  private static final int BYTES_PER_FUNCTION = 600;

  private final Prototype prototype;
  private final Origin origin;
  private final CapturedVariable[] upvalues;
  private final CapturedVariable[] captured;
  private final @Nullable ScriptFunction[] children;
  private final @Nullable HeapConstant[] literals;

  private volatile @Nullable Liveness liveness;
  private @Nullable String chunkName;

  /** Where the code comes from, which decides what Lua sees of it. */
  enum Origin {
    PROGRAM,
    /** It passes for a builtin. */
    LIBRARY,
    /** A {@link Routine}, whose frames are hidden too. */
    ROUTINE
  }

  /** Makes nodes from bytecode. */
  public interface NodeBuilder {
    InstructionNode[] build(ScriptFunction function);
  }

  ScriptFunction(
      LuaContext context, Prototype prototype, Origin origin, CapturedVariable[] upvalues) {
    super(context, newAnchor(context), FIRST_REGISTER + prototype.registerCount(), true);
    this.prototype = prototype;
    this.origin = origin;
    this.upvalues = upvalues;
    children = new ScriptFunction[prototype.children().size()];
    literals = new HeapConstant[prototype.constants().size()];
    captured = new CapturedVariable[prototype.capturedCount()];
    for (int i = 0; i < captured.length; i++) {
      captured[i] = new CapturedVariable(context, prototype.firstLine() == 0);
    }
    context.heap().addExternalBytes(externalBytes());
  }

  public Prototype prototype() {
    return prototype;
  }

  public CapturedVariable upvalue(int index) {
    return upvalues[index];
  }

  public CapturedVariable captured(int index) {
    return captured[index];
  }

  /** A literal string or wide integer, which lives as long as this function. */
  public HeapConstant literal(int index) {
    HeapConstant literal = literals[index];
    if (literal == null) {
      Literals pool = context().space().literals();
      literal = pool.pooled(pool.create(prototype.constants().get(index)));
      retain(literal.get(context().vm()));
      literals[index] = literal;
    }
    return literal;
  }

  /** The function of a child prototype, made when it is first needed. */
  public ScriptFunction child(int index) {
    ScriptFunction child = children[index];
    if (child == null) {
      Prototype code = prototype.children().get(index);
      CapturedVariable[] variables = new CapturedVariable[code.upvalues().size()];
      for (int i = 0; i < variables.length; i++) {
        Prototype.Upvalue upvalue = code.upvalues().get(i);
        variables[i] = (upvalue.register() >= 0 ? captured : upvalues)[upvalue.index()];
      }
      child = new ScriptFunction(context(), code, origin, variables);
      retain(child.anchor());
      children[index] = child;
    }
    return child;
  }

  /** The source line of an instruction, or -1 if that is not known. */
  public int line(int pc) {
    return isBuiltin() || prototype.lines().length == 0 ? -1 : prototype.lines()[pc];
  }

  /** The prefix of an error message raised at an instruction. */
  public String where(int pc) {
    if (isBuiltin()) {
      return "";
    }
    return chunkName() + ":" + line(pc) + ": ";
  }

  private String chunkName() {
    String known = chunkName;
    if (known == null) {
      known = ChunkName.shorten(prototype.source());
      chunkName = known;
    }
    return known;
  }

  @Override
  public boolean isBuiltin() {
    return origin != Origin.PROGRAM;
  }

  @Override
  public boolean isHidden() {
    return origin == Origin.ROUTINE;
  }

  @Override
  boolean protects() {
    return false;
  }

  @Override
  InstructionNode[] build() {
    return context().nodeBuilder().build(this);
  }

  @Override
  public String name() {
    return chunkName() + ":" + prototype.firstLine();
  }

  @Override
  public String locate(int pc) {
    int[] lines = prototype.lines();
    return chunkName() + ":" + (lines.length == 0 ? "?" : lines[pc]);
  }

  @Override
  public String quote(int pc) {
    Observer observer = context().observer();
    return observer == null ? "" : observer.sourceLine(prototype, line(pc)).strip();
  }

  @Override
  public int entrySlot() {
    return slot();
  }

  @Override
  public Inlining inlining() {
    return hasRun() ? Inlining.BY_BUDGET : Inlining.NEVER;
  }

  @Override
  public BitSet liveBefore(int pc) {
    return liveness().before(pc);
  }

  @Override
  public BitSet liveDuringCall(int pc) {
    return liveness().duringCall(pc);
  }

  @Override
  public int loopEnd(int pc) {
    return liveness().flow().loopEnd(pc);
  }

  @Override
  public BitSet writtenIn(int fromPc, int toPc) {
    return Liveness.inFrame(liveness().flow().writtenIn(fromPc, toPc));
  }

  private Liveness liveness() {
    Liveness known = liveness;
    if (known == null) {
      known = new Liveness(prototype, ControlFlow.of(prototype));
      liveness = known;
    }
    return known;
  }

  private long externalBytes() {
    return BYTES_PER_FUNCTION + (long) prototype.code().size() * BYTES_PER_INSTRUCTION;
  }

  @Override
  public void run() {
    super.run();
    context().heap().addExternalBytes(-externalBytes());
  }
}
