package dev.perigee.lua.bytecode;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A compiled function, independent of any context. Strings hold one byte in each char.
 *
 * @param source the chunk name as given to {@code load}; null when stripped
 * @param lines the source line of each instruction; empty when stripped
 * @param fieldLists for each table constructor, its distinct constant short-string keys in order,
 *     as indices of {@code constants}
 * @param capturedCount how many of this function's local declarations live in cells
 * @param locals in order of declaration; stripping keeps them, without names, because their scopes
 *     decide what is a root
 */
public record Prototype(
    @Nullable String source,
    int firstLine,
    int lastLine,
    int parameterCount,
    boolean vararg,
    int registerCount,
    List<Instruction> code,
    int[] lines,
    List<Constant> constants,
    List<int[]> fieldLists,
    int capturedCount,
    List<Upvalue> upvalues,
    List<Local> locals,
    List<Prototype> children) {

  /**
   * Where a new closure finds one of its cells.
   *
   * @param register the enclosing function's register that holds the cell, or -1 if the cell is one
   *     of that function's upvalues
   * @param index which captured variable or which upvalue of the enclosing function it is
   */
  public record Upvalue(@Nullable String name, int register, int index) {}

  /**
   * A local variable, in scope from {@code startPc} up to but excluding {@code endPc}.
   *
   * @param captured its number among the captured variables, or -1
   * @param cellPc the first instruction at which the register holds the cell, if it is captured
   */
  public record Local(
      @Nullable String name, int register, int startPc, int endPc, int captured, int cellPc) {}
}
