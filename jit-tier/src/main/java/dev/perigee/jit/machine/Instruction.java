package dev.perigee.jit.machine;

import dev.perigee.jit.ir.SourcePoint;
import org.jspecify.annotations.Nullable;

/**
 * What the register allocator knows of a target's instruction: the values that it reads and writes,
 * and where they may be. The allocator answers with their {@link Location locations}.
 *
 * <p>Unless {@link #updatesFirstInput} says otherwise, all inputs are read before the output is
 * written. The moves that the allocator puts between instructions keep the processor's flags.
 */
public class Instruction {
  public static final int[] NONE = {};

  public int[] inputs = NONE;
  public int[] outputs = NONE;

  /** The positions of the inputs that may stay at home. */
  public long memoryInputs;

  /** The first input, from anywhere, is copied to the output before the others are read. */
  public boolean updatesFirstInput;

  /** Its two inputs may change places. */
  public boolean commutes;

  /** Its outputs are all that it does. */
  public boolean removable;

  /** If not null, the register of each input; then the outputs have theirs too. */
  public int @Nullable [] inputRegisters;

  public int[] outputRegisters = NONE;

  /** With fixed registers: all that the instruction destroys, those of its operands included. */
  public long clobbers;

  /** Objects may move. The instruction itself takes what stays in registers home and back. */
  public boolean isSafepoint;

  /** Its values can be found, somewhere, while the instruction runs. */
  public @Nullable State state;

  /** For the line table. */
  public @Nullable SourcePoint point;

  public int[] inputLocations = NONE;
  public int[] outputLocations = NONE;

  /** With a state: the values of states that are in registers meanwhile, as a site lists them. */
  public int[] stateRegisters = NONE;

  /** At a safepoint: every variable that lives through it. */
  public int[] live = NONE;

  /** At a safepoint: the register of each of {@link #live}, or its home. */
  public int[] liveLocations = NONE;

  protected Instruction() {}
}
