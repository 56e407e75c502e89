package dev.perigee.lua.heap;

/** Shows tests in other packages what tables keep to themselves. */
public final class Insides {
  private Insides() {}

  /** The address of a table's array part. */
  public static long array(long table) {
    return ArrayPart.array(table);
  }
}
