package dev.perigee.jit.ir;

import org.jspecify.annotations.Nullable;

/**
 * The inputs, payload and type that each operation takes. Integer operations also take values and
 * pointers, for their bits.
 */
final class Signatures {
  /** What an input may be. */
  private enum Sort {
    INT,
    FLOAT,
    /** An integer or a value. */
    WORD,
    /** A word or a pointer. */
    BITS,
    /** A word or a float. */
    DATA,
    VECTOR;

    boolean accepts(Type type) {
      if (this == VECTOR) {
        return type == Type.VECTOR;
      }
      return switch (type) {
        case VOID, VECTOR -> false;
        case INT -> this != FLOAT;
        case FLOAT -> this == FLOAT || this == DATA;
        case VALUE -> this != INT && this != FLOAT;
        case POINTER -> this == BITS;
      };
    }
  }

  private static final int MOST_CALL_INPUTS = 3 + Convention.VALUES_IN_REGISTERS;

  private Signatures() {}

  /** What is wrong with the node, or null. In a helper, integers may hold references. */
  static @Nullable String fault(Node node, boolean inHelper) {
    if (!hasPayload(node)) {
      return "wrong payload or immediate";
    }
    if (!hasInputs(node, inHelper)) {
      return "wrong inputs";
    }
    return hasType(node, inHelper) ? null : "wrong type";
  }

  private static boolean hasPayload(Node node) {
    Object payload = node.payload();
    long immediate = node.immediate();
    return switch (node.op()) {
      case HEAP_CONSTANT -> payload instanceof HeapObject;
      case VIRTUAL_OBJECT ->
          payload instanceof VirtualLayout layout
              && layout.offsets().length == node.inputCount()
              && layout.widths().length == node.inputCount();
      case LOAD, STORE -> payload instanceof Access;
      case GUARD -> payload instanceof Reason && (immediate == 0 || immediate == 1);
      case DEOPTIMIZE -> payload instanceof Reason;
      case VECTOR -> payload instanceof VectorOp;
      case CALL_ROUTINE -> payload instanceof Routine;
      case SIGN_EXTEND, ZERO_EXTEND -> immediate == 8 || immediate == 16 || immediate == 32;
      case INCOMING ->
          immediate >= 0 && immediate < Convention.FIRST_VALUE + Convention.VALUES_IN_REGISTERS;
      default -> true;
    };
  }

  private static boolean hasType(Node node, boolean inHelper) {
    Type type = node.type();
    Type usual = Syntax.usualType(node.op(), node.immediate(), node.payload());
    return switch (node.op()) {
      case CONSTANT -> type == Type.INT || type == Type.FLOAT;
      case PHI, SELECT -> type != Type.VOID;
      case PARAMETER -> Sort.DATA.accepts(type);
      case CALL_ROUTINE -> type != Type.POINTER;
      case STATE, VIRTUAL_OBJECT -> true;
      default -> type == usual || inHelper && Sort.WORD.accepts(type) && Sort.WORD.accepts(usual);
    };
  }

  private static boolean hasInputs(Node node, boolean inHelper) {
    int count = node.inputCount();
    return switch (node.op()) {
      case CONSTANT, HEAP_CONSTANT, CONTEXT, INCOMING, PARAMETER -> count == 0;
      case CHECKPOINT, POLL, JUMP, DEOPTIMIZE -> count == 0;
      case STATE, VIRTUAL_OBJECT -> holdsData(node);
      case PHI -> merges(node, 0, inHelper);
      case SELECT -> count == 3 && node.input(0).type() == Type.INT && merges(node, 1, inHelper);
      case ADD, SUBTRACT, MULTIPLY, DIVIDE, REMAINDER, AND, OR, XOR, EQUAL, LESS, BELOW ->
          takes(node, Sort.BITS, Sort.BITS);
      case SHIFT_LEFT, SHIFT_RIGHT, SHIFT_RIGHT_UNSIGNED -> takes(node, Sort.BITS, Sort.BITS);
      case SIGN_EXTEND, ZERO_EXTEND, LEADING_ZEROS -> takes(node, Sort.BITS);
      case FLOAT_EQUAL, FLOAT_LESS, FLOAT_LESS_EQUAL -> takes(node, Sort.FLOAT, Sort.FLOAT);
      case FLOAT_ADD, FLOAT_SUBTRACT, FLOAT_MULTIPLY, FLOAT_DIVIDE ->
          takes(node, Sort.FLOAT, Sort.FLOAT);
      case FLOAT_NEGATE, FLOAT_ABS, FLOAT_SQRT, FLOAT_FLOOR, FLOAT_CEIL -> takes(node, Sort.FLOAT);
      case FLOAT_TO_INT, FLOAT_TO_BITS, BOX_FLOAT -> takes(node, Sort.FLOAT);
      case INT_TO_FLOAT, BITS_TO_FLOAT, BOX_INTEGER, ALLOCATE -> takes(node, Sort.WORD);
      case IS_REFERENCE, IS_INTEGER, IS_FLOAT, UNBOX_INTEGER, UNBOX_FLOAT -> takes(node, Sort.WORD);
      case GUARD, BRANCH -> takes(node, Sort.INT);
      case DERIVE, LOAD -> takes(node, Sort.BITS, Sort.WORD);
      case STORE -> {
        Type type = node.payload(Access.class).width().type();
        Sort stored =
            type == Type.VECTOR ? Sort.VECTOR : type == Type.FLOAT ? Sort.FLOAT : Sort.WORD;
        yield takes(node, Sort.BITS, Sort.WORD, stored);
      }
      case VECTOR -> {
        VectorOp op = node.payload(VectorOp.class);
        yield count == op.inputCount()
            && all(node, op == VectorOp.BROADCAST ? Sort.DATA : Sort.VECTOR);
      }
      case CALL, TAIL_CALL -> count >= 3 && count <= MOST_CALL_INPUTS && all(node, Sort.WORD);
      case CALL_ROUTINE -> all(node, Sort.DATA);
      case RETURN ->
          inHelper
              ? count <= 1 && all(node, Sort.DATA)
              : count >= 1 && count <= 1 + Convention.VALUES_IN_REGISTERS && all(node, Sort.WORD);
    };
  }

  private static boolean takes(Node node, Sort... sorts) {
    boolean fits = node.inputCount() == sorts.length;
    for (int i = 0; fits && i < sorts.length; i++) {
      fits = sorts[i].accepts(node.input(i).type());
    }
    return fits;
  }

  private static boolean all(Node node, Sort sort) {
    boolean fits = true;
    for (int i = 0; i < node.inputCount(); i++) {
      fits &= sort.accepts(node.input(i).type());
    }
    return fits;
  }

  private static boolean holdsData(Node node) {
    boolean fits = true;
    for (int i = 0; i < node.inputCount(); i++) {
      fits &= node.input(i).op() == Op.VIRTUAL_OBJECT || Sort.DATA.accepts(node.input(i).type());
    }
    return fits;
  }

  /** An integer may become a value and a reference a pointer; the collector loses the reverse. */
  private static boolean merges(Node node, int firstInput, boolean inHelper) {
    Type type = node.type();
    boolean fits = true;
    for (int i = firstInput; i < node.inputCount(); i++) {
      Type input = node.input(i).type();
      fits &=
          input == type
              || type == Type.VALUE && input == Type.INT
              || type == Type.POINTER && input == Type.VALUE
              || inHelper && Sort.BITS.accepts(type) && Sort.BITS.accepts(input);
    }
    return fits;
  }
}
