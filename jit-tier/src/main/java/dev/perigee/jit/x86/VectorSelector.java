package dev.perigee.jit.x86;

import com.github.icedland.iced.x86.Code;
import dev.perigee.jit.ir.Type;
import dev.perigee.jit.ir.VectorOp;
import dev.perigee.jit.machine.Operator;
import dev.perigee.jit.machine.Sort;
import dev.perigee.jit.machine.Tree;
import dev.perigee.jit.machine.Values;
import dev.perigee.jit.x86.X86Instruction.Form;
import org.jspecify.annotations.Nullable;

/** Turns vector operations into instructions of one width. */
final class VectorSelector {
  /** The predicates of CMPPD that are false for NaN. */
  private static final int EQUAL = 0;

  private static final int LESS = 1;
  private static final int LESS_EQUAL = 2;

  /** Makes SHUFPD take each odd lane from its second source. */
  private static final int ODD_LANES = 0xAA;

  private final ExpressionSelector expressions;
  private final Values values;
  private final VectorWidth width;
  private final int bytes;

  VectorSelector(ExpressionSelector expressions, Values values, VectorWidth width) {
    this.expressions = expressions;
    this.values = values;
    this.width = width;
    bytes = width.bytes();
  }

  void load(Operand address, int result) {
    expressions.plain(width.load()).output(result, bytes).with(address);
  }

  void store(Tree tree) {
    int value = value(tree.right());
    Operand address = expressions.address(tree.left());
    expressions.plain(width.store()).with(address).inRegister(value, bytes);
  }

  void select(Tree tree) {
    VectorOp op = tree.origin().payload(VectorOp.class);
    long immediate = tree.origin().immediate();
    int result = (int) tree.immediate();
    switch (op) {
      case BROADCAST -> broadcast(tree.left(), result);
      case SERIES -> {
        long[] lanes = new long[width.unit.lanes()];
        for (int lane = 0; lane < lanes.length; lane++) {
          lanes[lane] = lane * immediate;
        }
        constant(lanes, result);
      }
      case FIRST_LANE -> {
        int vector = value(tree.left());
        int code = width.pick(Code.MOVQ_RM64_XMM, Code.VEX_VMOVQ_RM64_XMM, Code.VEX_VMOVQ_RM64_XMM);
        expressions.plain(code).output(result).inRegister(vector);
      }
      case PERMUTE -> permute(tree.left(), immediate, result);
      case ALTERNATE ->
          binary(op, tree.left(), tree.right(), result).operand(Operand.byteImmediate(ODD_LANES));
      case SHIFT_LEFT, SHIFT_RIGHT, SHIFT_RIGHT_UNSIGNED ->
          begin(codeOf(op), value(tree.left()), result).operand(Operand.byteImmediate(immediate));
      case EQUAL -> compare(op, tree.left(), tree.right(), null, result);
      case LESS -> compare(op, tree.right(), tree.left(), null, result);
      case FLOAT_EQUAL, FLOAT_LESS, FLOAT_LESS_EQUAL -> {
        int predicate =
            op == VectorOp.FLOAT_EQUAL ? EQUAL : op == VectorOp.FLOAT_LESS ? LESS : LESS_EQUAL;
        compare(op, tree.left(), tree.right(), Operand.byteImmediate(predicate), result);
      }
      case FLOAT_SQRT, INT_TO_FLOAT -> unary(op, tree.left(), result);
      case FLOAT_FLOOR ->
          unary(op, tree.left(), result)
              .operand(Operand.byteImmediate(ExpressionSelector.ROUND_DOWN));
      case FLOAT_CEIL ->
          unary(op, tree.left(), result)
              .operand(Operand.byteImmediate(ExpressionSelector.ROUND_UP));
      default -> binary(op, tree.left(), tree.right(), result);
    }
  }

  private int value(Tree tree) {
    if (!tree.is(Operator.LOAD)) {
      return values.ofLeaf(tree);
    }
    int result = values.create(Type.VECTOR);
    load(expressions.address(tree.left()), result);
    return result;
  }

  /** The legacy encodings would fault on memory that is not aligned. */
  private Operand source(Tree tree) {
    return tree.is(Operator.LOAD) && width != VectorWidth.SSE
        ? expressions.address(tree.left())
        : Operand.register(value(tree), bytes);
  }

  private X86Instruction ending(X86Instruction instruction, Operand source) {
    return width == VectorWidth.SSE
        ? instruction.inRegister(source.register(), bytes)
        : instruction.with(source);
  }

  private X86Instruction begin(int code, int first, int result) {
    return width == VectorWidth.SSE
        ? expressions.plain(code).update(result, first)
        : expressions.plain(code).output(result, bytes).inRegister(first, bytes);
  }

  private X86Instruction unary(VectorOp op, Tree input, int result) {
    Operand source = source(input);
    return ending(expressions.plain(codeOf(op)).output(result, bytes), source);
  }

  /** Operands keep their order, as in scalar code: of two NaNs the first wins. */
  private X86Instruction binary(VectorOp op, Tree left, Tree right, int result) {
    int first = value(left);
    Operand second = source(right);
    return ending(begin(codeOf(op), first, result), second);
  }

  private void compare(
      VectorOp op, Tree left, Tree right, @Nullable Operand predicate, int result) {
    X86Instruction comparison;
    if (width == VectorWidth.AVX512) {
      int first = value(left);
      Operand second = source(right);
      Operand mask = Operand.register(Registers.MASK);
      comparison =
          expressions.plain(codeOf(op)).operand(mask).inRegister(first, bytes).with(second);
      expressions.plain(Code.EVEX_VPMOVM2Q_ZMM_KR).output(result, bytes).operand(mask);
    } else {
      comparison = binary(op, left, right, result);
    }
    if (predicate != null) {
      comparison.operand(predicate);
    }
  }

  private void broadcast(Tree scalar, int result) {
    Tree word = scalar;
    if (scalar.isConstant()) {
      word = new Tree(Operator.CONSTANT, Sort.FLOAT).setImmediate(scalar.immediate());
    } else if (scalar.sort == Sort.INTEGER) {
      word = new Tree(Operator.BITS_TO_FLOAT, Sort.FLOAT, scalar);
    }
    Operand source = expressions.operand(word);
    expressions.plain(codeOf(VectorOp.BROADCAST)).output(result, bytes).with(source);
  }

  private void constant(long[] lanes, int result) {
    expressions.add(Form.VECTOR_CONSTANT).output(result, bytes).payload = lanes;
  }

  private void permute(Tree input, long pattern, int result) {
    long[] sources = new long[width.unit.lanes()];
    long selector = 0;
    for (int lane = 0; lane < sources.length; lane++) {
      sources[lane] = VectorOp.sourceOf(lane, pattern);
      // PSHUFD moves the halves of a lane one by one.
      selector |=
          width == VectorWidth.SSE
              ? (sources[lane] == 0 ? 0x4 : 0xE) << 4 * lane
              : sources[lane] << 2 * lane;
    }
    if (width == VectorWidth.AVX512) {
      int table = values.create(Type.VECTOR);
      constant(sources, table);
      Operand source = source(input);
      begin(codeOf(VectorOp.PERMUTE), table, result).with(source);
    } else {
      unary(VectorOp.PERMUTE, input, result).operand(Operand.byteImmediate(selector));
    }
  }

  private int codeOf(VectorOp op) {
    if (width.unit.missing().contains(op)) {
      throw new IllegalArgumentException(width + " has no instruction for " + op);
    }
    return switch (op) {
      case BROADCAST ->
          width.pick(
              Code.MOVDDUP_XMM_XMMM64,
              Code.VEX_VPBROADCASTQ_YMM_XMMM64,
              Code.EVEX_VBROADCASTSD_ZMM_K1Z_XMMM64);
      case PERMUTE ->
          width.pick(
              Code.PSHUFD_XMM_XMMM128_IMM8,
              Code.VEX_VPERMQ_YMM_YMMM256_IMM8,
              Code.EVEX_VPERMQ_ZMM_K1Z_ZMM_ZMMM512B64);
      case ALTERNATE ->
          width.pick(
              Code.SHUFPD_XMM_XMMM128_IMM8,
              Code.VEX_VSHUFPD_YMM_YMM_YMMM256_IMM8,
              Code.EVEX_VSHUFPD_ZMM_K1Z_ZMM_ZMMM512B64_IMM8);
      case ADD ->
          width.pick(
              Code.PADDQ_XMM_XMMM128,
              Code.VEX_VPADDQ_YMM_YMM_YMMM256,
              Code.EVEX_VPADDQ_ZMM_K1Z_ZMM_ZMMM512B64);
      case SUBTRACT ->
          width.pick(
              Code.PSUBQ_XMM_XMMM128,
              Code.VEX_VPSUBQ_YMM_YMM_YMMM256,
              Code.EVEX_VPSUBQ_ZMM_K1Z_ZMM_ZMMM512B64);
      case MULTIPLY_HALVES ->
          width.pick(
              Code.PMULUDQ_XMM_XMMM128,
              Code.VEX_VPMULUDQ_YMM_YMM_YMMM256,
              Code.EVEX_VPMULUDQ_ZMM_K1Z_ZMM_ZMMM512B64);
      case AND ->
          width.pick(
              Code.PAND_XMM_XMMM128,
              Code.VEX_VPAND_YMM_YMM_YMMM256,
              Code.EVEX_VPANDQ_ZMM_K1Z_ZMM_ZMMM512B64);
      case OR ->
          width.pick(
              Code.POR_XMM_XMMM128,
              Code.VEX_VPOR_YMM_YMM_YMMM256,
              Code.EVEX_VPORQ_ZMM_K1Z_ZMM_ZMMM512B64);
      case XOR ->
          width.pick(
              Code.PXOR_XMM_XMMM128,
              Code.VEX_VPXOR_YMM_YMM_YMMM256,
              Code.EVEX_VPXORQ_ZMM_K1Z_ZMM_ZMMM512B64);
      case FLOAT_ADD ->
          width.pick(
              Code.ADDPD_XMM_XMMM128,
              Code.VEX_VADDPD_YMM_YMM_YMMM256,
              Code.EVEX_VADDPD_ZMM_K1Z_ZMM_ZMMM512B64_ER);
      case FLOAT_SUBTRACT ->
          width.pick(
              Code.SUBPD_XMM_XMMM128,
              Code.VEX_VSUBPD_YMM_YMM_YMMM256,
              Code.EVEX_VSUBPD_ZMM_K1Z_ZMM_ZMMM512B64_ER);
      case FLOAT_MULTIPLY ->
          width.pick(
              Code.MULPD_XMM_XMMM128,
              Code.VEX_VMULPD_YMM_YMM_YMMM256,
              Code.EVEX_VMULPD_ZMM_K1Z_ZMM_ZMMM512B64_ER);
      case FLOAT_DIVIDE ->
          width.pick(
              Code.DIVPD_XMM_XMMM128,
              Code.VEX_VDIVPD_YMM_YMM_YMMM256,
              Code.EVEX_VDIVPD_ZMM_K1Z_ZMM_ZMMM512B64_ER);

      case MINIMUM, MAXIMUM, FLOAT_MINIMUM, FLOAT_MAXIMUM -> codeOfExtreme(op);
      case MULTIPLY -> Code.EVEX_VPMULLQ_ZMM_K1Z_ZMM_ZMMM512B64;
      case SHIFT_LEFT ->
          width.pick(
              Code.PSLLQ_XMM_IMM8,
              Code.VEX_VPSLLQ_YMM_YMM_IMM8,
              Code.EVEX_VPSLLQ_ZMM_K1Z_ZMMM512B64_IMM8);
      case SHIFT_RIGHT_UNSIGNED ->
          width.pick(
              Code.PSRLQ_XMM_IMM8,
              Code.VEX_VPSRLQ_YMM_YMM_IMM8,
              Code.EVEX_VPSRLQ_ZMM_K1Z_ZMMM512B64_IMM8);
      case SHIFT_RIGHT -> Code.EVEX_VPSRAQ_ZMM_K1Z_ZMMM512B64_IMM8;
      case EQUAL ->
          width.pick(
              Code.PCMPEQQ_XMM_XMMM128,
              Code.VEX_VPCMPEQQ_YMM_YMM_YMMM256,
              Code.EVEX_VPCMPEQQ_KR_K1_ZMM_ZMMM512B64);
      case LESS ->
          width.pick(
              Code.INVALID,
              Code.VEX_VPCMPGTQ_YMM_YMM_YMMM256,
              Code.EVEX_VPCMPGTQ_KR_K1_ZMM_ZMMM512B64);
      case FLOAT_EQUAL, FLOAT_LESS, FLOAT_LESS_EQUAL ->
          width.pick(
              Code.CMPPD_XMM_XMMM128_IMM8,
              Code.VEX_VCMPPD_YMM_YMM_YMMM256_IMM8,
              Code.EVEX_VCMPPD_KR_K1_ZMM_ZMMM512B64_IMM8_SAE);
      case FLOAT_SQRT ->
          width.pick(
              Code.SQRTPD_XMM_XMMM128,
              Code.VEX_VSQRTPD_YMM_YMMM256,
              Code.EVEX_VSQRTPD_ZMM_K1Z_ZMMM512B64_ER);
      case FLOAT_FLOOR, FLOAT_CEIL ->
          width.pick(
              Code.ROUNDPD_XMM_XMMM128_IMM8,
              Code.VEX_VROUNDPD_YMM_YMMM256_IMM8,
              Code.EVEX_VRNDSCALEPD_ZMM_K1Z_ZMMM512B64_IMM8_SAE);
      case INT_TO_FLOAT -> Code.EVEX_VCVTQQ2PD_ZMM_K1Z_ZMMM512B64_ER;
      case SERIES, FIRST_LANE -> throw new IllegalArgumentException(op + " is selected apart");
    };
  }

  private int codeOfExtreme(VectorOp op) {
    return switch (op) {
      case MINIMUM -> Code.EVEX_VPMINSQ_ZMM_K1Z_ZMM_ZMMM512B64;
      case MAXIMUM -> Code.EVEX_VPMAXSQ_ZMM_K1Z_ZMM_ZMMM512B64;
      case FLOAT_MINIMUM ->
          width.pick(
              Code.MINPD_XMM_XMMM128,
              Code.VEX_VMINPD_YMM_YMM_YMMM256,
              Code.EVEX_VMINPD_ZMM_K1Z_ZMM_ZMMM512B64_SAE);
      default ->
          width.pick(
              Code.MAXPD_XMM_XMMM128,
              Code.VEX_VMAXPD_YMM_YMM_YMMM256,
              Code.EVEX_VMAXPD_ZMM_K1Z_ZMM_ZMMM512B64_SAE);
    };
  }
}
