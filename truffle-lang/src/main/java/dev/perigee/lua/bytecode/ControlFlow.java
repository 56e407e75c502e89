package dev.perigee.lua.bytecode;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * The loops of a function and the liveness of its registers. Immutable, so any thread may ask.
 *
 * <p>Liveness is a backward dataflow in which being in scope counts as a use. That keeps a value
 * from its store until its variable's scope begins, even if nothing reads it: otherwise the
 * collector would skip {@code a} during the call in {@code local a, b = {}, f()}, and then meet a
 * stale pointer. Neighbouring instructions with equal sets share one.
 */
public final class ControlFlow {
  private static final int NONE = -1;

  private final Prototype prototype;
  private final List<Instruction> code;

  /** How many registers hold locals at each instruction; they are always the lowest. */
  private final int[] localCounts;

  /** The jumps to each instruction, as linked lists from the highest down. */
  private final int[] lastJumpTo;

  private final int[] previousJump;
  private final BitSet[] live;

  private ControlFlow(Prototype prototype) {
    this.prototype = prototype;
    code = prototype.code();
    localCounts = countLocals(prototype);
    lastJumpTo = new int[code.size()];
    previousJump = new int[code.size()];
    Arrays.fill(lastJumpTo, NONE);
    for (int pc = 0; pc < code.size(); pc++) {
      Instruction instruction = code.get(pc);
      if (Effects.jumps(instruction.op())) {
        previousJump[pc] = lastJumpTo[instruction.d()];
        lastJumpTo[instruction.d()] = pc;
      }
    }
    live = new BitSet[code.size()];
    solve();
  }

  /** Analyzes {@code prototype}, in time and space linear in its length. */
  public static ControlFlow of(Prototype prototype) {
    return new ControlFlow(prototype);
  }

  /**
   * The registers that may still be read, or whose local is or will be in scope with their present
   * value. All are initialized. The set must not be changed.
   */
  public BitSet liveBefore(int pc) {
    return live[pc];
  }

  /** What is live while the instruction waits for a callee. The set must not be changed. */
  public BitSet liveDuringCall(int pc) {
    Opcode op = code.get(pc).op();
    if (op != Opcode.CALL && op != Opcode.TAIL_CALL) {
      return live[pc];
    }
    BitSet registers = new BitSet();
    addLiveAcross(pc, false, registers, new BitSet());
    registers.set(0, localCounts[pc]);
    return registers;
  }

  boolean isJumpTarget(int pc) {
    return lastJumpTo[pc] != NONE;
  }

  /** The highest instruction that jumps back to {@code pc}, or -1. */
  public int loopEnd(int pc) {
    return lastJumpTo[pc] >= pc ? lastJumpTo[pc] : NONE;
  }

  /** The registers that the instructions from {@code fromPc} through {@code toPc} may write. */
  public BitSet writtenIn(int fromPc, int toPc) {
    BitSet registers = new BitSet();
    for (int pc = fromPc; pc <= toPc; pc++) {
      Effects.addWrites(prototype, pc, registers);
    }
    return registers;
  }

  static int[] countLocals(Prototype prototype) {
    int[] counts = new int[prototype.code().size() + 1];
    for (Prototype.Local local : prototype.locals()) {
      counts[local.startPc()]++;
      counts[local.endPc()]--;
    }
    for (int pc = 1; pc < counts.length; pc++) {
      counts[pc] += counts[pc - 1];
    }
    return counts;
  }

  /** Sets only grow, and an instruction is revisited only when a successor's set has grown. */
  private void solve() {
    Arrays.fill(live, new BitSet());
    Worklist pending = new Worklist(code.size());
    BitSet registers = new BitSet();
    BitSet scratch = new BitSet();
    while (!pending.isEmpty()) {
      int pc = pending.take();
      computeLiveBefore(pc, registers, scratch);
      if (pc == 0 || registers.equals(live[pc])) {
        continue;
      }
      boolean sameAsNext = pc + 1 < live.length && registers.equals(live[pc + 1]);
      live[pc] = sameAsNext ? live[pc + 1] : copy(registers);
      pending.add(pc - 1);
      for (int jump = lastJumpTo[pc]; jump != NONE; jump = previousJump[jump]) {
        pending.add(jump);
      }
    }
  }

  private void computeLiveBefore(int pc, BitSet registers, BitSet scratch) {
    Opcode op = code.get(pc).op();
    registers.clear();
    if (Effects.fallsThrough(op)) {
      addLiveAcross(pc, false, registers, scratch);
    }
    if (Effects.jumps(op)) {
      addLiveAcross(pc, true, registers, scratch);
    }
    Effects.addReads(prototype, pc, registers);
    registers.set(0, localCounts[pc]);
  }

  /** Adds what is live at the end of one edge and is not written on it. */
  private void addLiveAcross(int pc, boolean jumping, BitSet registers, BitSet scratch) {
    BitSet after = live[jumping ? code.get(pc).d() : pc + 1];
    scratch.clear();
    Effects.addWrites(prototype, pc, jumping, scratch);
    scratch.and(after);
    scratch.xor(after);
    registers.or(scratch);
  }

  /** Unlike {@link BitSet#clone}, this leaves the original alone. */
  private static BitSet copy(BitSet registers) {
    BitSet copy = new BitSet(registers.length());
    copy.or(registers);
    return copy;
  }

  /** A stack of distinct instructions; at first all of them, the last on top. */
  private static final class Worklist {
    private final int[] stack;
    private final boolean[] taken;
    private int size;

    Worklist(int count) {
      stack = new int[count];
      taken = new boolean[count];
      for (; size < count; size++) {
        stack[size] = size;
      }
    }

    boolean isEmpty() {
      return size == 0;
    }

    int take() {
      int pc = stack[--size];
      taken[pc] = true;
      return pc;
    }

    void add(int pc) {
      if (taken[pc]) {
        taken[pc] = false;
        stack[size++] = pc;
      }
    }
  }
}
