package dev.perigee.jit.machine;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A block of statements, and later of instructions. No edge runs from a branch to a join. */
public final class MachineBlock {
  /** The share of a loop's iterations, or of the calls, below which a block is cold. */
  private static final double COLD_SHARE = 0.01;

  /** The place in reverse postorder. */
  public final int index;

  public final double frequency;
  public final List<MachineBlock> predecessors = new ArrayList<>(2);
  public final List<MachineBlock> successors = new ArrayList<>(2);
  public List<Instruction> instructions = new ArrayList<>();

  /** The values that phis define. */
  public int[] phis = Instruction.NONE;

  /** For a block that ends in a jump: what it passes to each phi of its successor. */
  public int[] phiInputs = Instruction.NONE;

  /** The header of the innermost loop that holds this block, which may be the block itself. */
  public @Nullable MachineBlock loop;

  /** For a header: the header of the loop around its own. */
  public @Nullable MachineBlock outerLoop;

  List<Tree> statements = new ArrayList<>();

  MachineBlock(int index, double frequency) {
    this.index = index;
    this.frequency = frequency;
  }

  public List<Tree> statements() {
    return statements;
  }

  public boolean isLoopHeader() {
    return loop == this;
  }

  public boolean isIn(MachineBlock header) {
    MachineBlock around = loop;
    while (around != null && around != header) {
      around = around.outerLoop;
    }
    return around == header;
  }

  public boolean isCold() {
    return frequency < COLD_SHARE * (loop == null ? 1 : loop.frequency);
  }
}
