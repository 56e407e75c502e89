package dev.perigee.lua.parser;

import dev.perigee.lua.bytecode.Constant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The constants and field lists of one function. */
final class ConstantPool {
  final List<Constant> constants = new ArrayList<>();
  final List<int[]> fieldLists = new ArrayList<>();

  /** Boxed keys keep 1 apart from 1.0, and 0.0 from -0.0. */
  private final Map<@Nullable Object, Integer> indices = new HashMap<>();

  /** The index of the value of an {@link Expr.Literal}. */
  int indexOf(@Nullable Object value) {
    Integer index = indices.get(value);
    if (index == null) {
      index = constants.size();
      indices.put(value, index);
      constants.add(constantOf(value));
    }
    return index;
  }

  /** The operand that denotes the value of an {@link Expr.Literal}. */
  int operand(@Nullable Object value) {
    return ~indexOf(value);
  }

  private static Constant constantOf(@Nullable Object value) {
    if (value instanceof String text) {
      return new Constant.Text(text);
    }
    if (value instanceof Long integer) {
      return new Constant.Int(integer);
    }
    if (value instanceof Double real) {
      return new Constant.Real(real);
    }
    return value instanceof Boolean truth ? new Constant.Bool(truth) : new Constant.Nil();
  }
}
