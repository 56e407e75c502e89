package dev.perigee.jit.eval;

import com.oracle.truffle.api.CompilerDirectives;
import com.oracle.truffle.api.CompilerDirectives.CompilationFinal;
import dev.perigee.gc.memory.Word;
import dev.perigee.gc.stack.Frame;
import dev.perigee.jit.guest.Control;
import dev.perigee.jit.guest.GuestFunction;
import dev.perigee.jit.guest.InstructionNode;
import dev.perigee.jit.guest.Speculation;
import dev.perigee.jit.guest.Transfer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * A function of a tiny language whose instructions the tests write. Its first instruction moves two
 * arguments to registers {@link #A} and {@link #B}, and its last returns A. Every register is live.
 */
final class ToyFunction implements GuestFunction {
  static final int A = 1;
  static final int B = 2;
  private static final int REGISTERS = 3;

  private final int slot;
  private final List<InstructionNode> instructions = new ArrayList<>();
  private final Speculation alive = new Speculation();
  private Inlining inlining = Inlining.BY_BUDGET;

  /** An instruction that turns the integers in A and B into a new A. */
  abstract static class Step extends InstructionNode {
    @CompilationFinal int pc;

    abstract long apply(long vm, long a, long b);

    @Override
    public int execute(long vm, long frame) {
      long result = apply(vm, integer(frame, A), integer(frame, B));
      Frame.set(frame, A, Word.ofInteger(vm, result));
      return pc + 1;
    }
  }

  /** Every instruction counts as having run, but for a {@link Cold} one. */
  ToyFunction(int slot, InstructionNode... body) {
    this.slot = slot;
    instructions.add(new Enter());
    instructions.addAll(List.of(body));
    instructions.add(new Return());
    for (int pc = 0; pc < instructions.size(); pc++) {
      if (instructions.get(pc) instanceof Step step) {
        step.pc = pc;
      }
      if (!(instructions.get(pc) instanceof Cold)) {
        instructions.get(pc).countExecution();
      }
    }
  }

  static long integer(long frame, int register) {
    long word = Frame.get(frame, register);
    if (!Word.isInteger(word)) {
      CompilerDirectives.transferToInterpreterAndInvalidate();
    }
    return Word.asInteger(word);
  }

  ToyFunction neverInlined() {
    inlining = Inlining.NEVER;
    return this;
  }

  @Override
  public String name() {
    return "toy" + slot;
  }

  @Override
  public int slot() {
    return slot;
  }

  @Override
  public int entrySlot() {
    return slot;
  }

  @Override
  public Speculation alive() {
    return alive;
  }

  @Override
  public Inlining inlining() {
    return inlining;
  }

  @Override
  public int instructionCount() {
    return instructions.size();
  }

  @Override
  public InstructionNode instruction(int pc) {
    return instructions.get(pc);
  }

  @Override
  public int registerCount() {
    return REGISTERS;
  }

  @Override
  public BitSet liveBefore(int pc) {
    BitSet all = new BitSet();
    all.set(0, REGISTERS);
    return all;
  }

  @Override
  public BitSet liveDuringCall(int pc) {
    return liveBefore(pc);
  }

  @Override
  public int loopEnd(int pc) {
    for (int end = instructions.size() - 1; end >= pc; end--) {
      if (instructions.get(end) instanceof Repeat repeat && repeat.head == pc) {
        return end;
      }
    }
    return -1;
  }

  @Override
  public BitSet writtenIn(int fromPc, int toPc) {
    return liveBefore(fromPc);
  }

  private static final class Enter extends InstructionNode {
    @Override
    public boolean takesValues() {
      return true;
    }

    @Override
    public int execute(long vm, long frame) {
      Frame.set(frame, A, Transfer.get(vm, 0));
      Frame.set(frame, B, Transfer.get(vm, 1));
      return 1;
    }
  }

  private static final class Return extends InstructionNode {
    @Override
    public int execute(long vm, long frame) {
      Transfer.set(vm, 0, Frame.get(frame, A));
      Transfer.setCount(vm, 1);
      return Control.RETURN;
    }
  }

  static final class Cold extends InstructionNode {
    @Override
    public int execute(long vm, long frame) {
      throw new AssertionError("is never evaluated");
    }
  }

  /** Counts B down, and goes back while it is positive. */
  static final class Repeat extends InstructionNode {
    private final int head;
    private final int next;

    Repeat(int head, int next) {
      this.head = head;
      this.next = next;
    }

    @Override
    public int execute(long vm, long frame) {
      long left = integer(frame, B) - 1;
      Frame.set(frame, B, Word.ofInteger(vm, left));
      return left > 0 ? head : next;
    }
  }

  /** Sets A to a function's result for B and A. It is always instruction 1. */
  static final class Call extends InstructionNode {
    private final int callee;

    Call(ToyFunction callee) {
      this.callee = callee.slot;
    }

    @Override
    public int execute(long vm, long frame) {
      Transfer.set(vm, 0, Frame.get(frame, B));
      Transfer.set(vm, 1, Frame.get(frame, A));
      Transfer.setCount(vm, 2);
      return Control.call(vm, Word.NIL, callee);
    }

    @Override
    public int resume(long vm, long frame) {
      Frame.set(frame, A, Transfer.get(vm, 0));
      return 2;
    }
  }
}
