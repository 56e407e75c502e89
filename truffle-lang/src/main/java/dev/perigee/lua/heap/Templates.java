package dev.perigee.lua.heap;

import dev.perigee.gc.memory.Allocation;
import dev.perigee.gc.memory.Header;
import dev.perigee.gc.memory.Memory;
import dev.perigee.gc.memory.Region;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.Helper;
import dev.perigee.jit.guest.Pure;
import dev.perigee.jit.guest.ReturnsWord;

/**
 * Tables that Lua never sees, and that constructors copy. A template is a tree: it holds each of
 * its nested tables once, and none as a key. The vectors of a table with no nested tables are
 * copied without a look at their elements. Nothing asks for the identity of a nested table, so that
 * field is the mark.
 */
public final class Templates {

  private Templates() {}

  /** Must be told of each template that is given a table as a value. */
  public static void noteNestedTable(long vm, long template) {
    Values.identity(vm, template);
  }

  /** For the outermost table, this is good only until it becomes a constant. */
  public static boolean hasNestedTables(long template) {
    return Memory.loadInt(template, Header.HASH, Regions.IDENTITY) != 0;
  }

  /** A new table of the same shape and layout, with new copies of the tables in it. */
  @Helper
  @Pure
  @ReturnsWord
  public static long copy(long vm, long template, boolean nested) {
    long size = Memory.loadByte(template, Header.WORDS, Region.FIXED) * Long.BYTES;
    long table = Tables.allocateUnfilled(vm, (int) Fields.shape(template), (int) size);
    for (long offset = Tables.INLINE_FIELDS; offset < size; offset += Long.BYTES) {
      long value = Memory.loadValue(template, offset, Regions.FIELD);
      Memory.initValue(table, offset, nested ? fresh(vm, value) : value, Regions.FIELD);
    }
    if (!ArrayPart.isShared(vm, template)) {
      long kind = ArrayPart.kind(template);
      long array = ArrayPart.array(template);
      long elements =
          kind == ArrayPart.VALUES
              ? copyValues(vm, array, Header.VALUES, nested, Regions.VALUE_ELEMENT)
              : copyBits(vm, array, Header.RAW_WORDS);
      ArrayPart.install(vm, table, elements, kind, ArrayPart.length(template));
    }
    if (!Tables.isCompact(template)) {
      long overflow = copyOverflow(vm, template, nested);
      Memory.initValue(table, Tables.OVERFLOW, overflow, Regions.OVERFLOW);
    }
    return table;
  }

  private static long fresh(long vm, long value) {
    return Values.isTable(value) ? copy(vm, value, hasNestedTables(value)) : value;
  }

  /** The keys are hashed by their content, so each stays in its entry. */
  private static long copyOverflow(long vm, long template, boolean nested) {
    long overflow = copyValues(vm, Tables.overflow(template), Header.VALUES, nested, Regions.FIELD);
    long hash = HashPart.of(template);
    if (hash != Word.NIL) {
      long entries = copyValues(vm, hash, Header.PAIRS, nested, Regions.HASH);
      HashPart.copyHeader(hash, entries);
      Vectors.set(vm, overflow, 0, entries, Regions.HASH);
    }
    return overflow;
  }

  private static long copyValues(long vm, long vector, int format, boolean nested, Region region) {
    long length = Header.length(vector);
    // A large vector is old from the start, so its values must pass the write barrier.
    if (!nested && Vectors.offsetOf(length) <= Allocation.MAX_YOUNG_SIZE) {
      return copyBits(vm, vector, format);
    }
    long copy = Vectors.allocate(vm, format, length);
    for (long i = 0; i < length; i++) {
      Vectors.set(vm, copy, i, fresh(vm, Vectors.get(vector, i, region)), region);
    }
    return copy;
  }

  private static long copyBits(long vm, long vector, int format) {
    long length = Header.length(vector);
    long copy = Vectors.allocate(vm, format, length);
    Strings.copy(vector, 0, copy, 0, length * Long.BYTES);
    return copy;
  }
}
