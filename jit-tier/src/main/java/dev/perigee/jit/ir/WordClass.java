package dev.perigee.jit.ir;

import dev.perigee.gc.memory.Header;
import dev.perigee.gc.memory.Word;
import org.jspecify.annotations.Nullable;

/** Sets, as bit masks, of the classes that words fall into, and how tests divide them. */
public final class WordClass {
  public static final int NONE = 1;
  public static final int NIL = 1 << 1;
  public static final int FALSE = 1 << 2;
  public static final int TRUE = 1 << 3;
  public static final int OBJECT = 1 << 4;
  public static final int WIDE_INTEGER = 1 << 5;
  public static final int FLOAT = 1 << 6;
  public static final int SMALL_INTEGER = 1 << 7;

  /** Tokens, and bits that encode nothing. */
  public static final int OTHER = 1 << 8;

  public static final int ANY = (OTHER << 1) - 1;
  public static final int INTEGER = SMALL_INTEGER | WIDE_INTEGER;
  public static final int ON_HEAP = OBJECT | WIDE_INTEGER;

  /** The classes that have a single member. */
  private static final int SINGLETONS = NONE | NIL | FALSE | TRUE;

  private WordClass() {}

  public static int ofBits(long word) {
    if (word >= Word.NONE && word <= Word.TRUE) {
      return 1 << word;
    }
    if (Word.isReference(word)) {
      return ON_HEAP;
    }
    if (Word.isSmallInteger(word)) {
      return SMALL_INTEGER;
    }
    return Word.isFloat(word) ? FLOAT : OTHER;
  }

  static int ofObject(HeapObject object) {
    return object.kind() == Header.WIDE_INTEGER ? WIDE_INTEGER : OBJECT;
  }

  /** Whether the classes leave one possible word, which {@link #onlyWord} then gives. */
  public static boolean isOneWord(int classes) {
    return (classes & ~SINGLETONS) == 0 && Integer.bitCount(classes) == 1;
  }

  public static long onlyWord(int classes) {
    return Integer.numberOfTrailingZeros(classes);
  }

  /** The word whose class a condition tests, or null if it is no such test. */
  public static @Nullable Node subject(Node test) {
    return switch (test.op()) {
      case IS_REFERENCE, IS_INTEGER, IS_FLOAT -> test.input(0);
      case EQUAL -> test.input(1).isConstant() ? test.input(0) : null;
      case BELOW ->
          test.input(1).isConstant()
              ? test.input(0)
              : test.input(0).isConstant() ? test.input(1) : null;
      default -> null;
    };
  }

  /** The classes with a member for which a test that has a {@link #subject} gives an outcome. */
  public static int giving(Node test, boolean outcome) {
    return switch (test.op()) {
      case EQUAL -> {
        int classes = ofBits(test.input(1).immediate());
        yield outcome ? classes : ANY & ~(classes & SINGLETONS);
      }
      case BELOW -> givingBelow(test.input(0), test.input(1), outcome);
      default -> outcome ? passing(test.op()) : ANY & ~passing(test.op());
    };
  }

  static int passing(Op typeTest) {
    return switch (typeTest) {
      case IS_REFERENCE -> NONE | ON_HEAP;
      case IS_INTEGER -> INTEGER;
      case IS_FLOAT -> FLOAT;
      default -> throw new IllegalArgumentException(typeTest + " is no type test");
    };
  }

  /** One of the operands is constant; the result speaks of the other. */
  static int givingBelow(Node left, Node right, boolean outcome) {
    if (right.isConstant()) {
      long limit = right.immediate();
      return outcome ? (limit == 0 ? 0 : meeting(0, limit - 1)) : meeting(limit, -1);
    }
    long limit = left.immediate();
    return outcome ? (limit == -1 ? 0 : meeting(limit + 1, -1)) : meeting(0, limit);
  }

  /** The classes with a member in an unsigned interval. */
  private static int meeting(long low, long high) {
    int classes = 0;
    for (long word = Word.NONE; word <= Word.TRUE; word++) {
      classes |= overlap(low, high, word, word) ? 1 << word : 0;
    }
    classes |= overlap(low, high, Long.BYTES, Word.FLOAT_OFFSET - 1) ? ON_HEAP : 0;
    classes |=
        overlap(low, high, Word.FLOAT_OFFSET, Word.FLOAT_OFFSET + Word.MAX_FLOAT_BITS) ? FLOAT : 0;
    classes |= overlap(low, high, Word.MIN_INTEGER_WORD, -1) ? SMALL_INTEGER : 0;
    return classes | (overlap(low, high, Word.TRUE + 1, Word.MIN_INTEGER_WORD - 1) ? OTHER : 0);
  }

  private static boolean overlap(long low, long high, long otherLow, long otherHigh) {
    return !Word.below(high, otherLow) && !Word.below(otherHigh, low);
  }
}
