package dev.perigee.jit.x86;

import static dev.perigee.jit.x86.Registers.RAX;
import static dev.perigee.jit.x86.Registers.RCX;
import static dev.perigee.jit.x86.Registers.RDX;

import com.github.icedland.iced.x86.Code;
import dev.perigee.jit.machine.Instruction;
import dev.perigee.jit.machine.Operator;
import dev.perigee.jit.machine.Sort;
import dev.perigee.jit.machine.Tree;
import dev.perigee.jit.machine.Values;
import dev.perigee.jit.x86.X86Instruction.Form;
import java.util.List;

/**
 * Turns integer and float trees into instructions. Operands are always selected before the
 * instruction that takes them is begun.
 */
final class ExpressionSelector {
  /** The immediates of ROUNDSD, with the precision exception suppressed. */
  static final int ROUND_DOWN = 9;

  static final int ROUND_UP = 10;

  final ConditionSelector conditions = new ConditionSelector(this);
  final VectorSelector vectors;
  final Features features;
  private final Values values;
  private List<Instruction> output = List.of();

  ExpressionSelector(Values values, Features features, VectorWidth width) {
    this.values = values;
    this.features = features;
    vectors = new VectorSelector(this, values, width);
  }

  void writeTo(List<Instruction> instructions) {
    output = instructions;
  }

  X86Instruction add(Form form) {
    return add(form, Code.INVALID);
  }

  X86Instruction plain(int code) {
    return add(Form.PLAIN, code);
  }

  private X86Instruction add(Form form, int code) {
    X86Instruction instruction = new X86Instruction(form, code);
    output.add(instruction);
    return instruction;
  }

  /** The number of a value that holds the tree's result. */
  int value(Tree tree) {
    if (tree.operandCount() == 0) {
      return values.ofLeaf(tree);
    }
    int result = values.create(tree.sort);
    int first = output.size();
    compute(tree, result);
    attribute(first, tree);
    return result;
  }

  /** Gives a tree's source to the instructions from {@code first} on that its operands left. */
  void attribute(int first, Tree tree) {
    for (int i = first; i < output.size(); i++) {
      if (output.get(i).point == null) {
        output.get(i).point = tree.point();
      }
    }
  }

  /** The tree as the operand of an instruction that can read memory. */
  Operand operand(Tree tree) {
    return operand(tree, Long.BYTES);
  }

  /** The same, where only the low bytes are read. */
  Operand operand(Tree tree, int bytes) {
    return tree.is(Operator.LOAD) && tree.size() >= bytes
        ? address(tree.left())
        : Operand.register(value(tree), bytes);
  }

  Operand address(Tree address) {
    int base = value(address.left());
    int index = address.operandCount() > 1 ? value(address.right()) : Operand.NONE;
    return Operand.memory(base, index, address.size(), address.immediate());
  }

  void compute(Tree tree, int result) {
    switch (tree.operator) {
      case VALUE, CONSTANT, SLOT -> add(Form.COPY).update(result, values.ofLeaf(tree));
      case EXTENSION -> {
        if (tree.is(Patterns.Node.ROTATE)) {
          rotate(tree, result);
        } else {
          unary(Code.LEA_R64_M, result, address(tree));
        }
      }
      case LOAD -> load(tree, result);
      case SELECT -> select(tree, result);
      case ADD -> arithmetic(Arithmetic.ADD, tree, result);
      case SUBTRACT -> arithmetic(Arithmetic.SUBTRACT, tree, result);
      case AND -> arithmetic(Arithmetic.AND, tree, result);
      case OR -> arithmetic(Arithmetic.OR, tree, result);
      case XOR -> arithmetic(Arithmetic.XOR, tree, result);
      case MULTIPLY -> multiply(tree, result);
      case MULTIPLY_HIGH -> {
        int factor = value(tree.left());
        plain(Code.IMUL_RM64)
            .operand(Operand.pooled(tree.right().immediate()))
            .fixedInput(factor, RAX)
            .fixedOutput(result, RDX);
      }
      case DIVIDE -> inFixedRegisters(Form.DIVIDE, 0, tree, result, RAX).destroying(1L << RDX);
      case REMAINDER -> inFixedRegisters(Form.DIVIDE, 0, tree, result, RDX);
      case SHIFT_LEFT ->
          shift(tree, result, Code.SHL_RM64_IMM8, Code.SHL_RM64_CL, Code.VEX_SHLX_R64_RM64_R64);
      case SHIFT_RIGHT ->
          shift(tree, result, Code.SAR_RM64_IMM8, Code.SAR_RM64_CL, Code.VEX_SARX_R64_RM64_R64);
      case SHIFT_RIGHT_UNSIGNED ->
          shift(tree, result, Code.SHR_RM64_IMM8, Code.SHR_RM64_CL, Code.VEX_SHRX_R64_RM64_R64);
      case SIGN_EXTEND -> signExtend(operand(tree.left(), tree.size()), tree.size(), result);
      case ZERO_EXTEND -> zeroExtend(operand(tree.left(), tree.size()), tree.size(), result);
      case LEADING_ZEROS -> {
        Operand operand = operand(tree.left());
        Form form = features.lzcnt() ? Form.PLAIN : Form.LEADING_ZEROS_BY_SCAN;
        add(form, Code.LZCNT_R64_RM64).output(result).with(operand);
      }
      case TRUTH -> {
        Condition condition = conditions.flags(tree.left());
        add(Form.SET).when(condition).output(result);
      }
      case FLOAT_TO_INT -> sequence(Form.FLOAT_TO_INT, tree, result);
      case UNBOX_INTEGER -> sequence(Form.UNBOX_INTEGER, tree, result);
      case BOX_INTEGER -> {
        int integer = value(tree.left());
        add(Form.BOX_INTEGER).update(result, integer);
      }
      case ALLOCATE -> {
        if (Patterns.isImmediate(tree.left())) {
          add(Form.ALLOCATE).output(result).immediate = tree.left().immediate();
        } else {
          sequence(Form.ALLOCATE, tree, result);
        }
      }
      default -> computeFloat(tree, result);
    }
  }

  private void computeFloat(Tree tree, int result) {
    switch (tree.operator) {
      case FLOAT_ADD ->
          floatBinary(tree, result, Code.ADDSD_XMM_XMMM64, Code.VEX_VADDSD_XMM_XMM_XMMM64);
      case FLOAT_SUBTRACT ->
          floatBinary(tree, result, Code.SUBSD_XMM_XMMM64, Code.VEX_VSUBSD_XMM_XMM_XMMM64);
      case FLOAT_MULTIPLY ->
          floatBinary(tree, result, Code.MULSD_XMM_XMMM64, Code.VEX_VMULSD_XMM_XMM_XMMM64);
      case FLOAT_DIVIDE ->
          floatBinary(tree, result, Code.DIVSD_XMM_XMMM64, Code.VEX_VDIVSD_XMM_XMM_XMMM64);
      case FLOAT_NEGATE ->
          onFloat(
                  value(tree.left()),
                  result,
                  Code.XORPS_XMM_XMMM128,
                  Code.VEX_VXORPS_XMM_XMM_XMMM128)
              .operand(Operand.pooled(Long.MIN_VALUE));
      case FLOAT_ABS ->
          onFloat(
                  value(tree.left()),
                  result,
                  Code.ANDPS_XMM_XMMM128,
                  Code.VEX_VANDPS_XMM_XMM_XMMM128)
              .operand(Operand.pooled(Long.MAX_VALUE));
      case FLOAT_SQRT ->
          floatUnary(tree, result, Code.SQRTSD_XMM_XMMM64, Code.VEX_VSQRTSD_XMM_XMM_XMMM64);
      case FLOAT_FLOOR, FLOAT_CEIL ->
          floatUnary(
                  tree, result, Code.ROUNDSD_XMM_XMMM64_IMM8, Code.VEX_VROUNDSD_XMM_XMM_XMMM64_IMM8)
              .operand(Operand.byteImmediate(tree.is(Operator.FLOAT_CEIL) ? ROUND_UP : ROUND_DOWN));
      case INT_TO_FLOAT -> {
        Operand integer = operand(tree.left());
        int code = features.pick(Code.CVTSI2SD_XMM_RM64, Code.VEX_VCVTSI2SD_XMM_XMM_RM64);
        X86Instruction convert = add(Form.CLEARING, code).output(result);
        (features.avx() ? convert.output(result) : convert).with(integer);
      }
      case FLOAT_TO_BITS, BITS_TO_FLOAT -> {
        int source = value(tree.left());
        add(Form.COPY).update(result, source).updatesFirstInput = false;
      }
      default -> throw new IllegalArgumentException("no instruction for " + tree.operator);
    }
  }

  private void unary(int code, int result, Operand operand) {
    plain(code).output(result).with(operand);
  }

  private void sequence(Form form, Tree tree, int result) {
    int input = value(tree.left());
    add(form).output(result).inRegister(input);
  }

  private void load(Tree tree, int result) {
    Operand address = address(tree.left());
    if (values.isVector(result)) {
      vectors.load(address, result);
    } else if (tree.sort == Sort.FLOAT) {
      unary(features.pick(Code.MOVSD_XMM_XMMM64, Code.VEX_VMOVSD_XMM_M64), result, address);
    } else if (tree.size() == Long.BYTES) {
      unary(Code.MOV_R64_RM64, result, address);
    } else {
      zeroExtend(address, tree.size(), result);
    }
  }

  private void zeroExtend(Operand operand, int bytes, int result) {
    int code =
        bytes == 1 ? Code.MOVZX_R32_RM8 : bytes == 2 ? Code.MOVZX_R32_RM16 : Code.MOV_R32_RM32;
    plain(code).output(result, Integer.BYTES).with(operand);
  }

  private void signExtend(Operand operand, int bytes, int result) {
    int code =
        bytes == 1 ? Code.MOVSX_R64_RM8 : bytes == 2 ? Code.MOVSX_R64_RM16 : Code.MOVSXD_R64_RM32;
    unary(code, result, operand);
  }

  private void select(Tree tree, int result) {
    int otherwise = value(tree.operand(2));
    Operand chosen = operand(tree.operand(1));
    Condition condition = conditions.flags(tree.left());
    X86Instruction move =
        tree.sort == Sort.FLOAT
            ? add(Form.FLOAT_SELECT).when(condition)
            : plain(
                Code.CMOVO_R64_RM64
                    + condition.ordinal() * (Code.CMOVNO_R64_RM64 - Code.CMOVO_R64_RM64));
    move.update(result, otherwise).with(chosen);
  }

  private void arithmetic(Arithmetic operation, Tree tree, int result) {
    if (Patterns.isImmediate(tree.right())) {
      long constant = tree.right().immediate();
      int left = value(tree.left());
      plain(operation.codeWith(constant))
          .update(result, left)
          .operand(Arithmetic.immediate(constant));
    } else if (operation == Arithmetic.SUBTRACT && tree.left().isConstant(0)) {
      int negated = value(tree.right());
      plain(Code.NEG_RM64).update(result, negated);
    } else {
      binary(operation.code, tree, result, operation != Arithmetic.SUBTRACT);
    }
  }

  private void binary(int code, Tree tree, int result, boolean commutes) {
    boolean swap = commutes && Patterns.isWordLoad(tree.left()) && !tree.right().isConstant();
    int left = value(tree.operand(swap ? 1 : 0));
    Operand right = operand(tree.operand(swap ? 0 : 1));
    plain(code).update(result, left).with(right).commutes = commutes && right.isRegister();
  }

  private void multiply(Tree tree, int result) {
    long factor = tree.right().immediate();
    if (!Patterns.isImmediate(tree.right())) {
      binary(Code.IMUL_R64_RM64, tree, result, true);
    } else if (factor == 3 || factor == 5 || factor == 9) {
      int left = value(tree.left());
      unary(Code.LEA_R64_M, result, Operand.memory(left, left, (int) factor - 1, 0));
    } else {
      Operand left = operand(tree.left());
      plain(Code.IMUL_R64_RM64_IMM32)
          .output(result)
          .with(left)
          .operand(Operand.wordImmediate(factor));
    }
  }

  private void shift(Tree tree, int result, int byImmediate, int byCl, int byAny) {
    if (tree.right().isConstant()) {
      int shifted = value(tree.left());
      plain(byImmediate)
          .update(result, shifted)
          .operand(Operand.byteImmediate(tree.right().immediate() & 63));
    } else if (features.bmi2()) {
      Operand shifted = operand(tree.left());
      int count = value(tree.right());
      plain(byAny).output(result).with(shifted).inRegister(count);
    } else {
      inFixedRegisters(Form.PLAIN, byCl, tree, result, RAX)
          .operand(Operand.register(RAX))
          .operand(Operand.register(RCX, 1));
    }
  }

  private void rotate(Tree tree, int result) {
    int rotated = value(tree.left());
    plain(tree.size() == Long.BYTES ? Code.ROL_RM64_IMM8 : Code.ROL_RM32_IMM8)
        .update(result, rotated, tree.size())
        .operand(Operand.byteImmediate(tree.immediate()));
  }

  private X86Instruction inFixedRegisters(Form form, int code, Tree tree, int result, int in) {
    int left = value(tree.left());
    int right = value(tree.right());
    return add(form, code).fixedInput(left, RAX).fixedInput(right, RCX).fixedOutput(result, in);
  }

  /** Operands keep their order: of two NaNs the first wins, and its sign can be seen. */
  private void floatBinary(Tree tree, int result, int legacy, int vex) {
    int left = value(tree.left());
    Operand right = operand(tree.right());
    onFloat(left, result, legacy, vex).with(right);
  }

  private X86Instruction floatUnary(Tree tree, int result, int legacy, int vex) {
    X86Instruction instruction = onFloat(value(tree.left()), result, legacy, vex);
    return instruction.operand(instruction.operands[instruction.operands.length - 1]);
  }

  /** Begins a scalar instruction, up to its last source. */
  private X86Instruction onFloat(int first, int result, int legacy, int vex) {
    return features.avx()
        ? plain(vex).output(result).inRegister(first)
        : plain(legacy).update(result, first);
  }
}
