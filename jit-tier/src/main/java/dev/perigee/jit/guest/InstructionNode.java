package dev.perigee.jit.guest;

import dev.perigee.jit.ir.Reason;

/**
 * One instruction of a guest function. Both entries give the next instruction's index or the result
 * of a {@link Control} method.
 *
 * <p>A failed guard runs the entry again in the interpreter, so every guard of an entry comes
 * before its first store to memory. Writes to registers and to the transfer area do not count.
 */
public abstract class InstructionNode extends ProfiledNode {
  private long executions;

  /** Runs the instruction. */
  public abstract int execute(long vm, long frame);

  /** Finishes the instruction after a call that it made, with the results in the transfer area. */
  public int resume(long vm, long frame) {
    throw new IllegalStateException("makes no calls");
  }

  /** Whether the transfer area holds values for this instruction when it starts. */
  public boolean takesValues() {
    return false;
  }

  /**
   * Whether it may start again after the heap has refused it a large object: until then it has
   * changed nothing, its operands included, and {@link #resume} asks for none.
   */
  public boolean isRepeatable() {
    return false;
  }

  /** Why one of its guards failed, in words for the language's users. */
  public String explain(Reason reason) {
    return reason.text();
  }

  /** How often the interpreter has started this instruction. */
  public final long executions() {
    return executions;
  }

  public final void countExecution() {
    executions++;
  }
}
