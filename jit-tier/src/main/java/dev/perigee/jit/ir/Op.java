package dev.perigee.jit.ir;

/** The operations of the IR. Each comment gives the inputs, then what else the node carries. */
public enum Op {
  /** An INT or a FLOAT, whose bits are the immediate. */
  CONSTANT(Kind.FLOATING),
  /** The object in a slot, read afresh at each use; the payload is a {@link HeapObject}. */
  HEAP_CONSTANT(Kind.FLOATING),
  /** The address of the context block. */
  CONTEXT(Kind.FLOATING),
  /**
   * One interpreter frame: its values, which the payload describes. The node's own state is the
   * frame that it was inlined into. A boxing node here is a use of its input only.
   */
  STATE(Kind.FLOATING),
  /**
   * Within states, an allocation that was removed: its field values, which a {@link VirtualLayout}
   * describes. They may be virtual objects too, in cycles. Within one chain of states, one node is
   * one object.
   */
  VIRTUAL_OBJECT(Kind.FLOATING),

  /** One input for each predecessor, in their order. */
  PHI(Kind.PINNED),
  /**
   * What a guest function receives: at the start of the entry block, or straight after a call. The
   * immediate is one of the {@link Convention} positions.
   */
  INCOMING(Kind.PINNED),
  /** At the start of a helper's entry block: the parameter that the immediate numbers. */
  PARAMETER(Kind.PINNED),

  ADD(Kind.PURE),
  SUBTRACT(Kind.PURE),
  MULTIPLY(Kind.PURE),
  /** Truncates; MIN / -1 wraps. A guard or branch before it excludes zero, so it is never moved. */
  DIVIDE(Kind.PURE),
  /** The remainder of {@link #DIVIDE}. */
  REMAINDER(Kind.PURE),
  AND(Kind.PURE),
  OR(Kind.PURE),
  XOR(Kind.PURE),
  /** Shifts take their count modulo 64. */
  SHIFT_LEFT(Kind.PURE),
  SHIFT_RIGHT(Kind.PURE),
  SHIFT_RIGHT_UNSIGNED(Kind.PURE),
  /** Of the low bits, as many as the immediate says: 8, 16 or 32. */
  SIGN_EXTEND(Kind.PURE),
  ZERO_EXTEND(Kind.PURE),
  /** 64 for zero. */
  LEADING_ZEROS(Kind.PURE),
  /** Condition, then the results for 1 and for 0. */
  SELECT(Kind.PURE),

  EQUAL(Kind.PURE),
  LESS(Kind.PURE),
  /** Unsigned less. */
  BELOW(Kind.PURE),
  /** Float comparisons give 0 for NaN. */
  FLOAT_EQUAL(Kind.PURE),
  FLOAT_LESS(Kind.PURE),
  FLOAT_LESS_EQUAL(Kind.PURE),

  FLOAT_ADD(Kind.PURE),
  FLOAT_SUBTRACT(Kind.PURE),
  FLOAT_MULTIPLY(Kind.PURE),
  FLOAT_DIVIDE(Kind.PURE),
  FLOAT_NEGATE(Kind.PURE),
  FLOAT_ABS(Kind.PURE),
  FLOAT_SQRT(Kind.PURE),
  FLOAT_FLOOR(Kind.PURE),
  FLOAT_CEIL(Kind.PURE),
  INT_TO_FLOAT(Kind.PURE),
  /** As Java's cast: truncates, saturates, and gives 0 for NaN. */
  FLOAT_TO_INT(Kind.PURE),
  FLOAT_TO_BITS(Kind.PURE),
  BITS_TO_FLOAT(Kind.PURE),

  /** The tests and conversions of {@code Word}. A wide integer is a reference and an integer. */
  IS_REFERENCE(Kind.PURE),
  IS_INTEGER(Kind.PURE),
  IS_FLOAT(Kind.PURE),
  /** Allocates if the integer is wide; the box has no identity. */
  BOX_INTEGER(Kind.PURE),
  BOX_FLOAT(Kind.PURE),
  /** Reads memory if the integer is wide, so it stays behind its {@link #IS_INTEGER} test. */
  UNBOX_INTEGER(Kind.PURE),
  UNBOX_FLOAT(Kind.PURE),
  /** A reference or a pointer, plus a byte offset. */
  DERIVE(Kind.PURE),

  /**
   * Base and byte offset; the payload is an {@link Access}. It is safe only behind the guards and
   * branches that test its base or its offset.
   */
  LOAD(Kind.PINNED),
  /** The payload, a {@link VectorOp}, of the inputs. */
  VECTOR(Kind.PINNED),
  /** Size in bytes. Bumps the young space; the stores that follow fill the object. */
  ALLOCATE(Kind.PINNED),
  /** Base, byte offset and value; the payload is an {@link Access}. Immediate 1: with a barrier. */
  STORE(Kind.EFFECT),
  /**
   * Deoptimizes to its state unless the condition equals the immediate; has a {@link Reason}. The
   * state may lie past a branch that the guard stands for, so a pass may make a guard stricter only
   * if {@link Reason#repeatsTest}.
   */
  GUARD(Kind.EFFECT),
  /**
   * Ends a loop's preheader with the state in which the loop starts, for guards moved out of the
   * loop. It emits no code.
   */
  CHECKPOINT(Kind.EFFECT),
  /** A safepoint with a state: objects may move, and memory otherwise stays as it is. */
  POLL(Kind.EFFECT),
  /**
   * A guest call and a safepoint: the callee's descriptor, the callee, the count, and up to {@link
   * Convention#VALUES_IN_REGISTERS} values. Its state waits for the results. It may write every
   * mutable region. Immediate 1: the callee's frame is marked as tail-called.
   */
  CALL(Kind.EFFECT),
  /**
   * Calls the payload, a {@link Routine}, with the inputs. No safepoint. In a guest function it has
   * a state, in which an exception from Java is raised.
   */
  CALL_ROUTINE(Kind.EFFECT),

  JUMP(Kind.TERMINATOR),
  /**
   * Goes to the first successor if the condition is 1, to the second if it is 0. Immediate 1: a
   * bounds guard behind it was removed because of it.
   */
  BRANCH(Kind.TERMINATOR),
  /** A guest function's count and first values, as in a call; a helper's result, if it has one. */
  RETURN(Kind.TERMINATOR),
  /** As {@link #CALL}, but the callee takes over the frame; it has no state. */
  TAIL_CALL(Kind.TERMINATOR),
  /** Leaves for the interpreter in its state; has a {@link Reason}. */
  DEOPTIMIZE(Kind.TERMINATOR);

  /** How freely a node may be moved, shared or dropped. */
  public enum Kind {
    /** In no block. */
    FLOATING,
    /** A function of its inputs and immediate. */
    PURE,
    /** Tied to its place, but dropped when unused. */
    PINNED,
    EFFECT,
    TERMINATOR
  }

  private final Kind kind;

  Op(Kind kind) {
    this.kind = kind;
  }

  public Kind kind() {
    return kind;
  }

  public boolean isSafepoint() {
    return this == POLL || this == CALL;
  }
}
