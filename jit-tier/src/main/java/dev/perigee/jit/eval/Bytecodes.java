package dev.perigee.jit.eval;

import dev.perigee.jit.ir.Builder;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import java.lang.classfile.Opcode;
import java.lang.reflect.Array;

/** Java's arithmetic, comparisons and stack shuffles as IR. An int is kept sign-extended. */
final class Bytecodes {
  private Bytecodes() {}

  /** The result of a three-way comparison, which javac always follows with a branch. */
  private record Comparison(Opcode opcode, Node left, Node right) {}

  /** Returns false for an instruction that compiled code cannot have. */
  static boolean compute(Emitter out, Activation state, JavaInstruction instruction) {
    Builder builder = out.at(state.path);
    Opcode opcode = instruction.opcode;
    switch (opcode) {
      case NOP -> {}
      case IINC, IINC_W -> {
        Node old = Activation.node(state.slots[instruction.operand]);
        state.slots[instruction.operand] =
            toInt(builder, builder.pure(Op.ADD, old, out.constant(instruction.size)));
      }
      case LADD, LSUB, LMUL, LDIV, LREM, LAND, LOR, LXOR, DADD, DSUB, DMUL, DDIV -> {
        Node right = state.popNode(2);
        state.push(builder.pure(operation(opcode), state.popNode(2), right), 2);
      }
      case LSHL, LSHR, LUSHR -> {
        Node count = state.popNode(1);
        state.push(builder.pure(operation(opcode), state.popNode(2), count), 2);
      }
      case IADD, ISUB, IMUL, IDIV, IREM, IAND, IOR, IXOR -> {
        Node right = state.popNode(1);
        state.push(toInt(builder, builder.pure(operation(opcode), state.popNode(1), right)), 1);
      }
      case ISHL, ISHR, IUSHR -> {
        Node count = builder.pure(Op.AND, state.popNode(1), out.constant(Integer.SIZE - 1));
        Node value = state.popNode(1);
        value =
            opcode == Opcode.IUSHR ? builder.extend(Op.ZERO_EXTEND, value, Integer.SIZE) : value;
        state.push(toInt(builder, builder.pure(operation(opcode), value, count)), 1);
      }
      case LNEG -> state.push(builder.pure(Op.SUBTRACT, out.constant(0), state.popNode(2)), 2);
      case INEG ->
          state.push(
              toInt(builder, builder.pure(Op.SUBTRACT, out.constant(0), state.popNode(1))), 1);
      case DNEG -> state.push(builder.pure(Op.FLOAT_NEGATE, state.popNode(2)), 2);
      case I2L -> state.push(state.pop(1), 2);
      case L2I -> state.push(toInt(builder, state.popNode(2)), 1);
      case I2B -> state.push(builder.extend(Op.SIGN_EXTEND, state.popNode(1), Byte.SIZE), 1);
      case I2S -> state.push(builder.extend(Op.SIGN_EXTEND, state.popNode(1), Short.SIZE), 1);
      case I2C -> state.push(builder.extend(Op.ZERO_EXTEND, state.popNode(1), Character.SIZE), 1);
      case I2D -> state.push(builder.pure(Op.INT_TO_FLOAT, state.popNode(1)), 2);
      case L2D -> state.push(builder.pure(Op.INT_TO_FLOAT, state.popNode(2)), 2);
      case D2L -> state.push(builder.pure(Op.FLOAT_TO_INT, state.popNode(2)), 2);
      case LCMP, DCMPL, DCMPG -> {
        Node right = state.popNode(2);
        state.push(new Comparison(opcode, state.popNode(2), right), 1);
      }
      case ARRAYLENGTH -> state.push(out.constant(Array.getLength(state.pop(1))), 1);
      case POP -> state.pop(1);
      case POP2 -> state.pop(2);
      case DUP -> duplicate(state, 1, 0);
      case DUP_X1 -> duplicate(state, 1, 1);
      case DUP_X2 -> duplicate(state, 1, 2);
      case DUP2 -> duplicate(state, 2, 0);
      case DUP2_X1 -> duplicate(state, 2, 1);
      case DUP2_X2 -> duplicate(state, 2, 2);
      default -> {
        return false;
      }
    }
    return true;
  }

  private static Node toInt(Builder builder, Node value) {
    return builder.extend(Op.SIGN_EXTEND, value, Integer.SIZE);
  }

  private static void duplicate(Activation state, int size, int under) {
    int from = state.top - size - under;
    System.arraycopy(state.slots, from, state.slots, from + size, size + under);
    System.arraycopy(state.slots, state.top, state.slots, from, size);
    state.top += size;
  }

  private static Op operation(Opcode opcode) {
    return switch (opcode) {
      case LADD, IADD -> Op.ADD;
      case LSUB, ISUB -> Op.SUBTRACT;
      case LMUL, IMUL -> Op.MULTIPLY;
      case LDIV, IDIV -> Op.DIVIDE;
      case LREM, IREM -> Op.REMAINDER;
      case LAND, IAND -> Op.AND;
      case LOR, IOR -> Op.OR;
      case LXOR, IXOR -> Op.XOR;
      case LSHL, ISHL -> Op.SHIFT_LEFT;
      case LSHR, ISHR -> Op.SHIFT_RIGHT;
      case LUSHR, IUSHR -> Op.SHIFT_RIGHT_UNSIGNED;
      case DADD -> Op.FLOAT_ADD;
      case DSUB -> Op.FLOAT_SUBTRACT;
      case DMUL -> Op.FLOAT_MULTIPLY;
      case DDIV -> Op.FLOAT_DIVIDE;
      default -> throw new IllegalArgumentException(opcode.toString());
    };
  }

  /** Pops a branch's operands, and gives the condition under which it jumps. */
  static Node condition(Emitter out, Activation state, Opcode opcode) {
    Builder builder = out.at(state.path);
    return switch (opcode) {
      case GOTO, GOTO_W -> out.constant(1);
      case IFNULL, IFNONNULL ->
          out.constant(state.pop(1) == Activation.NULL == (opcode == Opcode.IFNULL) ? 1 : 0);
      case IF_ACMPEQ, IF_ACMPNE ->
          out.constant(state.pop(1) == state.pop(1) == (opcode == Opcode.IF_ACMPEQ) ? 1 : 0);
      case IFEQ, IFNE, IFLT, IFGE, IFGT, IFLE -> {
        Object operand = state.pop(1);
        if (!(operand instanceof Comparison comparison)) {
          yield integers(builder, opcode, Activation.node(operand), out.constant(0));
        }
        yield comparison.opcode() == Opcode.LCMP
            ? integers(builder, opcode, comparison.left(), comparison.right())
            : floats(builder, opcode, comparison);
      }
      default -> {
        Node right = state.popNode(1);
        yield integers(builder, opcode, state.popNode(1), right);
      }
    };
  }

  private static Node integers(Builder builder, Opcode opcode, Node a, Node b) {
    return switch (opcode) {
      case IFEQ, IF_ICMPEQ -> builder.pure(Op.EQUAL, a, b);
      case IFNE, IF_ICMPNE -> builder.not(builder.pure(Op.EQUAL, a, b));
      case IFLT, IF_ICMPLT -> builder.pure(Op.LESS, a, b);
      case IFGE, IF_ICMPGE -> builder.not(builder.pure(Op.LESS, a, b));
      case IFGT, IF_ICMPGT -> builder.pure(Op.LESS, b, a);
      default -> builder.not(builder.pure(Op.LESS, b, a));
    };
  }

  /** NaN counts as less for DCMPL and as greater for DCMPG. */
  private static Node floats(Builder builder, Opcode opcode, Comparison comparison) {
    Node a = comparison.left();
    Node b = comparison.right();
    boolean nanIsGreater = comparison.opcode() == Opcode.DCMPG;
    Node test =
        switch (opcode) {
          case IFEQ, IFNE -> builder.pure(Op.FLOAT_EQUAL, a, b);
          case IFLT, IFGE ->
              nanIsGreater
                  ? builder.pure(Op.FLOAT_LESS, a, b)
                  : builder.not(builder.pure(Op.FLOAT_LESS_EQUAL, b, a));
          default ->
              nanIsGreater
                  ? builder.not(builder.pure(Op.FLOAT_LESS_EQUAL, a, b))
                  : builder.pure(Op.FLOAT_LESS, b, a);
        };
    boolean opposite = opcode == Opcode.IFNE || opcode == Opcode.IFGE || opcode == Opcode.IFLE;
    return opposite ? builder.not(test) : test;
  }
}
