package dev.perigee.lua.heap;

import com.oracle.truffle.api.CompilerDirectives.CompilationFinal;

/**
 * The shapes that grow from one root, and how many inline fields their tables get. The first tables
 * get plenty; then the number shrinks to the most that any has used. No location changes by that,
 * so early and late tables share their shapes.
 */
public final class ShapeFamily {
  private static final int TABLES_TO_LEARN_FROM = 48;

  @CompilationFinal private int inlineCount;
  private int mostFields;
  private int tables;

  ShapeFamily(int inlineCount) {
    this.inlineCount = inlineCount;
  }

  public int inlineCount() {
    return inlineCount;
  }

  /** The interpreter calls this for each table that it makes. */
  public void countTable() {
    if (tables < TABLES_TO_LEARN_FROM && ++tables == TABLES_TO_LEARN_FROM) {
      settle();
    }
  }

  /** Ends the learning now. */
  public void settle() {
    tables = TABLES_TO_LEARN_FROM;
    inlineCount = Math.min(inlineCount, mostFields);
  }

  void noteFieldCount(int count) {
    mostFields = Math.max(mostFields, count);
  }

  int locationOf(int index) {
    return (int) Fields.locationOf(index, inlineCount);
  }
}
