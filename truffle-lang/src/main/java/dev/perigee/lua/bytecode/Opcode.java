package dev.perigee.lua.bytecode;

/**
 * The operations of the register bytecode.
 *
 * <p>{@code R[x]} is a register, {@code K[x]} a constant and {@code U[x]} an upvalue. {@code RK[x]}
 * is {@code R[x]} when {@code x >= 0} and {@code K[~x]} otherwise. Jump targets are absolute, and
 * always in operand {@code d}.
 *
 * <p>A list of values whose length is known only at run time is <em>open</em>. It lies in the
 * context's transfer area, not in registers, and the very next instruction consumes it.
 *
 * <p>Every loop is entered at its lowest instruction, which is where its backward jumps lead.
 */
public enum Opcode {
  /** Always and only instruction 0: moves the arguments to the parameters and the varargs. */
  ENTER,
  /** {@code R[a] = RK[b]}. */
  MOVE,
  /** {@code R[a], ..., R[a+b-1] = nil}. */
  LOAD_NIL,
  /** {@code R[a] = } a new cell that holds {@code R[a]}, for captured variable {@code c}. */
  NEW_CELL,
  /** {@code R[a] = } the content of cell {@code R[b]}, of captured variable {@code c}. */
  GET_CELL,
  /** The content of cell {@code R[a]}, of captured variable {@code c}, becomes {@code RK[b]}. */
  SET_CELL,
  /** {@code R[a] = U[b]}. */
  GET_UPVALUE,
  /** {@code U[a] = RK[b]}. */
  SET_UPVALUE,
  /** {@code R[a] = U[b][RK[c]]}, where the key is a constant short string. */
  GET_UPVALUE_FIELD,
  /** {@code U[a][RK[b]] = RK[c]}, where the key is a constant short string. */
  SET_UPVALUE_FIELD,
  /** {@code R[a] = R[b][RK[c]]}. */
  GET_INDEX,
  /** {@code R[a][RK[b]] = RK[c]}. */
  SET_INDEX,
  /** {@code R[a+1] = R[b]; R[a] = R[b][RK[c]]}. */
  SELF,
  /** {@code R[a] = {}}, with room for {@code b} list items and the keys of field list {@code c}. */
  NEW_TABLE,
  /**
   * {@code R[a][c+i] = R[a+i]} for {@code i} in {@code 1..b}, then the open values if {@code d} is
   * 1.
   */
  SET_LIST,
  /** {@code R[a] = RK[b] + RK[c]}; likewise up to {@link #SHIFT_RIGHT}. */
  ADD,
  SUBTRACT,
  MULTIPLY,
  MODULO,
  POWER,
  DIVIDE,
  FLOOR_DIVIDE,
  BIT_AND,
  BIT_OR,
  BIT_XOR,
  SHIFT_LEFT,
  SHIFT_RIGHT,
  /** {@code R[a] = -R[b]}; likewise up to {@link #LENGTH}. */
  NEGATE,
  BIT_NOT,
  NOT,
  LENGTH,
  /** {@code R[a] = R[a] .. ... .. R[a+b-1]}; the operand registers are overwritten. */
  CONCAT,
  /** Goes to {@code d}. */
  JUMP,
  /** Goes to {@code d} if {@code (RK[a] == RK[b]) == (c == 1)}; likewise the next two. */
  EQUAL,
  LESS,
  LESS_EQUAL,
  /** Goes to {@code d} if the truth of {@code R[a]} is {@code c == 1}. */
  TEST,
  /** If the truth of {@code R[b]} is {@code c == 1}, sets {@code R[a] = R[b]} and goes to d. */
  TEST_SET,
  /**
   * Calls {@code R[a]} with {@code R[a+1], ..., R[a+b]}, then the open values if {@code d} is 1.
   * {@code c} results go to {@code R[a]} and up; they stay open if {@code c} is {@link
   * Instruction#OPEN}.
   */
  CALL,
  /**
   * As {@link #CALL} with open results, and always followed by an open {@link #RETURN}, which is
   * reached only when the callee is a builtin.
   */
  TAIL_CALL,
  /** Returns {@code R[a], ..., R[a+b-1]}, then the open values if {@code d} is 1. */
  RETURN,
  /** {@code c} varargs go to {@code R[a]} and up, or all become open. */
  VARARG,
  /** Saves the open values in {@code R[a]}, so that variables can be closed before a return. */
  PACK,
  /** Makes the values that {@link #PACK} saved in {@code R[a]} open again. */
  UNPACK,
  /**
   * Starts a numeric loop with start {@code R[a]}, limit {@code R[a+1]} and step {@code R[a+2]}.
   * Goes to {@code d} if it has no iteration; otherwise rewrites the three and sets {@code R[a+3]}.
   */
  FOR_PREPARE,
  /** If the loop at {@code a} goes on, advances {@code R[a]} and {@code R[a+3]} and goes to d. */
  FOR_LOOP,
  /**
   * The head of a generic loop: {@code R[a+4], ..., R[a+3+c] = R[a](R[a+1], R[a+2])}. Goes to
   * {@code d} if the first is nil; otherwise copies it to {@code R[a+2]}.
   */
  ITERATE,
  /** Marks the value {@code R[a]} as to be closed; {@code K[b]} is the variable's name. */
  MARK_CLOSE,
  /**
   * Closes the latest marked value, {@code R[a]}; does nothing if that is nil or false. Each way
   * out of a scope has one for each of its variables.
   */
  CLOSE,
  /** {@code R[a] = } a closure of child prototype {@code b}. */
  CLOSURE
}
