package dev.perigee.jit.ir;

import dev.perigee.gc.memory.Word;
import org.jspecify.annotations.Nullable;

/** Folds type tests, boxes and derived pointers. */
final class WordRules {
  private WordRules() {}

  static @Nullable Node test(Builder b, Op op, Node word) {
    int classes = b.knowledge().classes(word);
    int passing = classes & WordClass.passing(op);
    if (passing == 0 || passing == classes) {
      return b.condition(passing != 0);
    }
    return throughSelect(b, op, word);
  }

  static @Nullable Node box(Builder b, Op op, Node x) {
    if (x.op() == (op == Op.BOX_FLOAT ? Op.UNBOX_FLOAT : Op.UNBOX_INTEGER)) {
      return x.input(0);
    }
    if (!x.isConstant()) {
      return null;
    }
    if (op == Op.BOX_FLOAT) {
      return b.constant(Word.ofFloat(x.floatValue()));
    }
    return Word.fitsSmall(x.immediate()) ? b.constant(Word.ofSmallInteger(x.immediate())) : null;
  }

  static @Nullable Node unbox(Builder b, Op op, Node word) {
    if (word.op() == (op == Op.UNBOX_FLOAT ? Op.BOX_FLOAT : Op.BOX_INTEGER)) {
      return word.input(0);
    }
    if (word.isConstant() && unboxesFreely(op, word)) {
      return op == Op.UNBOX_FLOAT
          ? b.graph().floatConstant(Word.asFloat(word.immediate()))
          : b.constant(Word.asInteger(word.immediate()));
    }
    if (op == Op.UNBOX_INTEGER
        && word.op() == Op.ADD
        && new Knowledge().classes(word) == WordClass.SMALL_INTEGER) {
      return b.pure(Op.ADD, word, b.constant(Word.INTEGER_BIAS));
    }
    if (word.op() == Op.SELECT
        && unboxesFreely(op, word.input(1))
        && unboxesFreely(op, word.input(2))) {
      return ComparisonRules.choose(b, word, b.pure(op, word.input(1)), b.pure(op, word.input(2)));
    }
    return null;
  }

  static @Nullable Node derive(Builder b, Node base, Node offset) {
    if (offset.isConstant(0) && base.type() == Type.POINTER) {
      return base;
    }
    if (offset.isConstant() && IntegerRules.hasConstant(base, Op.DERIVE)) {
      Node sum = b.constant(offset.immediate() + IntegerRules.constantOf(base));
      return b.pure(Op.DERIVE, base.input(0), sum);
    }
    return null;
  }

  private static boolean unboxesFreely(Op op, Node word) {
    if (op == Op.UNBOX_FLOAT) {
      return word.isConstant() ? Word.isFloat(word.immediate()) : word.op() == Op.BOX_FLOAT;
    }
    return word.isConstant() ? Word.isSmallInteger(word.immediate()) : word.op() == Op.BOX_INTEGER;
  }

  private static @Nullable Node throughSelect(Builder b, Op op, Node word) {
    return ComparisonRules.choosesConstant(word)
        ? ComparisonRules.choose(b, word, b.pure(op, word.input(1)), b.pure(op, word.input(2)))
        : null;
  }
}
