package dev.perigee.jit.machine;

import dev.perigee.jit.ir.Op;
import org.jspecify.annotations.Nullable;

/** The operators of machine trees. One that names an {@link Op} has its operands and meaning. */
public enum Operator {
  /** The value that the immediate numbers. */
  VALUE,
  CONSTANT,
  /** The object in the slot whose offset is the immediate. */
  SLOT,
  /** An address; zero-extends {@link Tree#size} bytes. */
  LOAD,
  /** A node of the target's, of any sort. */
  EXTENSION,
  SELECT(Op.SELECT),

  ADD(Op.ADD),
  SUBTRACT(Op.SUBTRACT),
  MULTIPLY(Op.MULTIPLY),
  /** The upper half of the signed product. */
  MULTIPLY_HIGH,
  DIVIDE(Op.DIVIDE),
  REMAINDER(Op.REMAINDER),
  AND(Op.AND),
  OR(Op.OR),
  XOR(Op.XOR),
  SHIFT_LEFT(Op.SHIFT_LEFT),
  SHIFT_RIGHT(Op.SHIFT_RIGHT),
  SHIFT_RIGHT_UNSIGNED(Op.SHIFT_RIGHT_UNSIGNED),
  /** Of the low {@link Tree#size} bytes. */
  SIGN_EXTEND(Op.SIGN_EXTEND),
  ZERO_EXTEND(Op.ZERO_EXTEND),
  LEADING_ZEROS(Op.LEADING_ZEROS),
  /** A condition as 0 or 1. */
  TRUTH,
  FLOAT_TO_INT(Op.FLOAT_TO_INT),
  FLOAT_TO_BITS(Op.FLOAT_TO_BITS),
  BOX_INTEGER(Op.BOX_INTEGER),
  UNBOX_INTEGER(Op.UNBOX_INTEGER),
  ALLOCATE(Op.ALLOCATE),

  FLOAT_ADD(Op.FLOAT_ADD),
  FLOAT_SUBTRACT(Op.FLOAT_SUBTRACT),
  FLOAT_MULTIPLY(Op.FLOAT_MULTIPLY),
  FLOAT_DIVIDE(Op.FLOAT_DIVIDE),
  FLOAT_NEGATE(Op.FLOAT_NEGATE),
  FLOAT_ABS(Op.FLOAT_ABS),
  FLOAT_SQRT(Op.FLOAT_SQRT),
  FLOAT_FLOOR(Op.FLOAT_FLOOR),
  FLOAT_CEIL(Op.FLOAT_CEIL),
  INT_TO_FLOAT(Op.INT_TO_FLOAT),
  BITS_TO_FLOAT(Op.BITS_TO_FLOAT),

  EQUAL(Op.EQUAL),
  LESS(Op.LESS),
  BELOW(Op.BELOW),
  FLOAT_EQUAL(Op.FLOAT_EQUAL),
  FLOAT_LESS(Op.FLOAT_LESS),
  FLOAT_LESS_EQUAL(Op.FLOAT_LESS_EQUAL),
  IS_INTEGER(Op.IS_INTEGER),
  NOT,

  /** Defines the value that the immediate numbers. */
  ASSIGN,
  /** An address and what goes there, {@link Tree#size} bytes of it. */
  STORE,
  /** The same with a write barrier; the third operand is the object. */
  BARRIER_STORE,
  /** Defines the value that the immediate numbers by the vector operation that is its origin. */
  VECTOR(Op.VECTOR),
  /** Deoptimizes unless the condition holds. */
  GUARD,
  /** Guards that a word is an integer, and unboxes it into the value that the immediate numbers. */
  GUARD_INTEGER,
  /** Starts a function and defines the {@link Tree#results} that it receives. */
  ENTER,
  POLL(Op.POLL),
  CALL(Op.CALL),
  CALL_ROUTINE(Op.CALL_ROUTINE),
  JUMP(Op.JUMP),
  BRANCH,
  /** As {@link #GUARD_INTEGER}; the value is defined in the first successor only. */
  BRANCH_INTEGER,
  RETURN(Op.RETURN),
  TAIL_CALL(Op.TAIL_CALL),
  DEOPTIMIZE(Op.DEOPTIMIZE);

  private static final Operator[] BY_OP = new Operator[Op.values().length];

  static {
    for (Operator operator : values()) {
      if (operator.op != null) {
        BY_OP[operator.op.ordinal()] = operator;
      }
    }
  }

  private final @Nullable Op op;

  Operator() {
    this(null);
  }

  Operator(@Nullable Op op) {
    this.op = op;
  }

  static Operator of(Op op) {
    Operator operator = BY_OP[op.ordinal()];
    if (operator == null) {
      throw new IllegalArgumentException(op + " has no machine form here");
    }
    return operator;
  }
}
