package dev.perigee.lua.heap;

import com.oracle.truffle.api.CompilerDirectives.TruffleBoundary;
import com.oracle.truffle.api.nodes.ExplodeLoop;
import dev.perigee.gc.memory.Header;
import dev.perigee.gc.memory.Region;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.Control;
import dev.perigee.jit.guest.Helper;
import dev.perigee.jit.guest.Pure;
import dev.perigee.jit.guest.ReturnsWord;
import dev.perigee.jit.guest.Transfer;

/**
 * Operations on the transfer area, and <em>tuples</em>, its immutable copies in the heap, which
 * hold varargs. Each loop is unrolled when the compiler knows a small count, so that the values
 * never touch memory, and is otherwise a helper.
 */
public final class ValueLists {
  /** The longest list; the transfer area has room for the registers that may precede it. */
  public static final int MAX_COUNT = 1_000_000;

  private static final int MAX_UNROLLED = 16;

  private ValueLists() {}

  public static boolean isUnrolled(long count) {
    return Control.isConstant(count) && count <= MAX_UNROLLED;
  }

  /** The value at an index, or nil past the count. */
  public static long at(long vm, long index) {
    return index < Transfer.count(vm) ? Transfer.get(vm, index) : Word.NIL;
  }

  public static void set(long vm) {
    Transfer.setCount(vm, 0);
  }

  public static void set(long vm, long value) {
    Transfer.set(vm, 0, value);
    Transfer.setCount(vm, 1);
  }

  public static void set(long vm, long first, long second) {
    Transfer.set(vm, 0, first);
    Transfer.set(vm, 1, second);
    Transfer.setCount(vm, 2);
  }

  public static void set(long vm, long first, long second, long third) {
    set(vm, first, second);
    Transfer.set(vm, 2, third);
    Transfer.setCount(vm, 3);
  }

  public static void prepend(long vm, long value) {
    shift(vm, 1);
    Transfer.set(vm, 0, value);
  }

  /** Moves the values up, leaving junk in front, or down, dropping the first; enough exist. */
  public static void shift(long vm, long distance) {
    if (isUnrolled(Transfer.count(vm)) && Control.isConstant(distance)) {
      move(vm, distance);
    } else if (distance != 0) {
      moveMany(vm, distance);
    }
  }

  @ExplodeLoop
  private static void move(long vm, long distance) {
    long count = Transfer.count(vm);
    if (distance > 0) {
      for (long i = count - 1; i >= 0; i--) {
        Transfer.set(vm, i + distance, Transfer.get(vm, i));
      }
    } else {
      for (long i = -distance; i < count; i++) {
        Transfer.set(vm, i + distance, Transfer.get(vm, i));
      }
    }
    Transfer.setCount(vm, count + distance);
  }

  @Helper
  private static void moveMany(long vm, long distance) {
    if (Transfer.count(vm) + distance > MAX_COUNT) {
      failTooLong();
    }
    move(vm, distance);
  }

  @TruffleBoundary
  @Pure
  private static void failTooLong() {
    throw LuaError.here("stack overflow");
  }

  /** A tuple of the values from an index on. */
  public static long pack(long vm, int from) {
    return isUnrolled(Transfer.count(vm)) ? copyOut(vm, from) : copyOutMany(vm, from);
  }

  @ExplodeLoop
  private static long copyOut(long vm, long from) {
    long count = Math.max(0, Transfer.count(vm) - from);
    long tuple = Vectors.allocate(vm, Header.VALUES, count);
    for (long i = 0; i < count; i++) {
      Vectors.set(vm, tuple, i, Transfer.get(vm, from + i), Region.FIXED);
    }
    return tuple;
  }

  @Helper
  @Pure
  @ReturnsWord
  private static long copyOutMany(long vm, long from) {
    return copyOut(vm, from);
  }

  public static long size(long tuple) {
    return Header.length(tuple);
  }

  /** An element, or nil past the end. */
  public static long element(long tuple, long index) {
    return index < size(tuple) ? Vectors.get(tuple, index, Region.FIXED) : Word.NIL;
  }

  /** A copy of a tuple with one element changed. */
  public static long with(long vm, long tuple, long index, long value) {
    long copy = Vectors.grown(vm, tuple, size(tuple), size(tuple), Region.FIXED);
    Vectors.set(vm, copy, index, value, Region.FIXED);
    return copy;
  }

  /** Makes the first {@code count} values of a tuple the list. */
  public static void unpack(long vm, long tuple, long count) {
    if (isUnrolled(count)) {
      copyIn(vm, tuple, count);
    } else {
      copyInMany(vm, tuple, count);
    }
  }

  @ExplodeLoop
  private static void copyIn(long vm, long tuple, long count) {
    for (long i = 0; i < count; i++) {
      Transfer.set(vm, i, Vectors.get(tuple, i, Region.FIXED));
    }
    Transfer.setCount(vm, count);
  }

  @Helper
  private static void copyInMany(long vm, long tuple, long count) {
    copyIn(vm, tuple, count);
  }
}
