package dev.perigee.lua.heap;

import dev.perigee.gc.memory.Region;

/** The alias classes of Lua's heap. */
public final class Regions {
  /** A table's descriptor. */
  public static final Region SHAPE = region("shape", 0);

  /** A table's flags. */
  public static final Region ARRAY_KIND = region("array-kind", 1);

  public static final Region ARRAY_LENGTH = region("array-length", 2);

  /** A table's pointer to its array part. */
  public static final Region ARRAY = region("array", 3);

  public static final Region METATABLE = region("metatable", 4);

  /** A table's pointer to its overflow fields and hash part. */
  public static final Region OVERFLOW = region("overflow", 5);

  /** Divided by key where the key is known. */
  public static final Region FIELD = region("field", 6);

  public static final Region VALUE_ELEMENT = region("value-element", 7);

  public static final Region INTEGER_ELEMENT = region("integer-element", 8);

  public static final Region FLOAT_ELEMENT = region("float-element", 9);

  public static final Region HASH = region("hash", 10);

  /** The contents of cells. */
  public static final Region CELL = region("cell", 11);

  public static final Region IDENTITY = region("identity", 12);

  /** A string's descriptor. */
  public static final Region NAME = region("name", 13);

  public static final Region BYTES = region("bytes", 14);

  /** The lookup cache, the string table and the insides of shapes. */
  public static final Region LOOKUP = region("lookup", 15);

  public static final Region ROOT = region("root", 16);

  public static final Region COROUTINE = region("coroutine", 17);

  private Regions() {}

  private static Region region(String name, int index) {
    return Region.mutable(name, Region.FIRST_LANGUAGE_ID + index);
  }
}
