package dev.perigee.jit.ir;

import dev.perigee.gc.memory.Region;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What the printer, the parser and the verifier agree on. */
final class Syntax {
  /** These are written by name alone. */
  static final List<Region> STANDARD_REGIONS =
      List.of(Region.FIXED, Region.CONTEXT, Region.TRANSFER, Region.RAW);

  private Syntax() {}

  static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  static boolean isWordPart(char c) {
    return Character.isLetterOrDigit(c) || c == '_' || c == '.' || c == '-';
  }

  /** The type of a node whose text names none. */
  static Type usualType(Op op, long immediate, @Nullable Object payload) {
    return switch (op) {
      case FLOAT_ADD,
          FLOAT_SUBTRACT,
          FLOAT_MULTIPLY,
          FLOAT_DIVIDE,
          FLOAT_NEGATE,
          FLOAT_ABS,
          FLOAT_SQRT,
          FLOAT_FLOOR,
          FLOAT_CEIL,
          INT_TO_FLOAT,
          BITS_TO_FLOAT,
          UNBOX_FLOAT ->
          Type.FLOAT;
      case HEAP_CONSTANT, VIRTUAL_OBJECT, BOX_INTEGER, BOX_FLOAT, ALLOCATE -> Type.VALUE;
      case DERIVE -> Type.POINTER;
      case VECTOR -> payload instanceof VectorOp lanewise ? lanewise.type() : Type.VECTOR;
      case INCOMING -> immediate == Convention.COUNT ? Type.INT : Type.VALUE;
      case LOAD -> payload instanceof Access access ? access.width().type() : Type.INT;
      case STATE, STORE, GUARD, CHECKPOINT, POLL, CALL, CALL_ROUTINE -> Type.VOID;
      default -> op.kind() == Op.Kind.TERMINATOR ? Type.VOID : Type.INT;
    };
  }
}
