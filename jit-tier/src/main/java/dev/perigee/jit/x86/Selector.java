package dev.perigee.jit.x86;

import com.github.icedland.iced.x86.Code;
import com.github.icedland.iced.x86.OpKind;
import dev.perigee.gc.memory.Vm;
import dev.perigee.jit.code.CodeCache;
import dev.perigee.jit.code.ExitArea;
import dev.perigee.jit.code.InstalledCode.Effects;
import dev.perigee.jit.ir.Convention;
import dev.perigee.jit.ir.Routine;
import dev.perigee.jit.machine.MachineBlock;
import dev.perigee.jit.machine.MachineFunction;
import dev.perigee.jit.machine.Operator;
import dev.perigee.jit.machine.Sort;
import dev.perigee.jit.machine.Tree;
import dev.perigee.jit.machine.Values;
import dev.perigee.jit.x86.X86Instruction.Form;

/** Turns the statements of a function into instructions, and applies the calling conventions. */
final class Selector {
  /** What is assumed of a helper that calls itself, as it is not compiled yet. */
  private static final Effects UNKNOWN = new Effects(Registers.ALLOCATABLE, -1, false);

  private final MachineFunction function;
  private final Values values;
  private final CodeCache cache;
  private final ExpressionSelector expressions;
  private int parameters;
  private boolean reachesJava;

  Selector(MachineFunction function, Features features, CodeCache cache) {
    this.function = function;
    this.cache = cache;
    values = function.values();
    expressions = new ExpressionSelector(values, features, VectorWidth.of(function.vectorUnit()));
  }

  void run() {
    for (MachineBlock block : function.blocks()) {
      expressions.writeTo(block.instructions);
      for (Tree statement : block.statements()) {
        int first = block.instructions.size();
        select(statement);
        expressions.attribute(first, statement);
      }
    }
  }

  /** Those of the function, given the registers that it turned out to write. */
  Effects effects(long clobbers) {
    return new Effects(clobbers, parameters, reachesJava);
  }

  private void select(Tree tree) {
    switch (tree.operator) {
      case ASSIGN -> expressions.compute(tree.left(), (int) tree.immediate());
      case STORE -> store(tree);
      case VECTOR -> expressions.vectors.select(tree);
      case BARRIER_STORE -> storeBehindBarrier(tree);
      case EXTENSION -> {
        Operand address = expressions.address(tree.left());
        expressions
            .plain(Arithmetic.ADD.codeWith(tree.immediate()))
            .with(address)
            .operand(Arithmetic.immediate(tree.immediate()));
      }
      case GUARD -> guard(tree.left(), tree);
      case GUARD_INTEGER -> withState(checkInteger(Form.GUARD_INTEGER, tree), tree);
      case BRANCH -> test(Form.BRANCH, tree.left());
      case BRANCH_INTEGER -> checkInteger(Form.BRANCH_INTEGER, tree);
      case JUMP -> expressions.add(Form.JUMP);
      case DEOPTIMIZE -> withState(expressions.add(Form.DEOPTIMIZE), tree);
      case POLL -> withState(expressions.add(Form.POLL), tree).isSafepoint = true;
      case ENTER -> enter(tree);
      case CALL -> {
        X86Instruction call = withState(callGuest(Form.CALL, tree), tree);
        call.isSafepoint = true;
        call.callerBits = (int) tree.origin().immediate();
        receive(call.destroying(Registers.ALLOCATABLE), tree);
      }
      case TAIL_CALL -> callGuest(Form.TAIL_CALL, tree);
      case CALL_ROUTINE -> callRoutine(tree);
      case RETURN -> leave(tree);
      default -> throw new IllegalArgumentException(tree.operator + " is no statement");
    }
  }

  private X86Instruction withState(X86Instruction instruction, Tree statement) {
    instruction.state = function.stateOf(statement);
    instruction.payload = statement.origin().payload();
    return instruction;
  }

  private X86Instruction test(Form form, Tree condition) {
    Condition holds = expressions.conditions.flags(condition);
    return expressions.add(form).when(holds);
  }

  /** A conjunction becomes a guard for each part. */
  private void guard(Tree condition, Tree statement) {
    if (condition.is(Operator.NOT) && condition.left().is(Patterns.Node.DISJOINT)) {
      Tree both = condition.left();
      if (both.left().is(Operator.TRUTH) && both.right().is(Operator.TRUTH)) {
        guard(both.left().left(), statement);
        guard(both.right().left(), statement);
        return;
      }
    }
    withState(test(Form.GUARD, condition), statement);
  }

  private X86Instruction checkInteger(Form form, Tree tree) {
    int word = expressions.value(tree.left());
    X86Instruction check = expressions.add(form).output((int) tree.immediate()).inRegister(word);
    check.removable = false;
    return check;
  }

  private void store(Tree tree) {
    Tree stored = tree.right();
    int size = tree.size();
    if (size > Long.BYTES) {
      expressions.vectors.store(tree);
      return;
    }
    if (stored.isConstant() && (size < Long.BYTES || Patterns.isImmediate(stored))) {
      storeImmediate(expressions.address(tree.left()), stored.immediate(), size);
      return;
    }
    int value =
        expressions.value(
            stored.is(Operator.FLOAT_TO_BITS) && size == Long.BYTES ? stored.left() : stored);
    Operand address = expressions.address(tree.left());
    int code =
        switch (size) {
          case Byte.BYTES -> Code.MOV_RM8_R8;
          case Integer.BYTES -> Code.MOV_RM32_R32;
          default ->
              values.isFloat(value)
                  ? expressions.features.pick(Code.MOVSD_XMMM64_XMM, Code.VEX_VMOVSD_M64_XMM)
                  : Code.MOV_RM64_R64;
        };
    expressions.plain(code).with(address).inRegister(value, size);
  }

  private void storeImmediate(Operand address, long value, int size) {
    switch (size) {
      case Byte.BYTES -> storeImmediate(Code.MOV_RM8_IMM8, address, OpKind.IMMEDIATE8, value);
      case Short.BYTES -> storeImmediate(Code.MOV_RM16_IMM16, address, OpKind.IMMEDIATE16, value);
      case Integer.BYTES -> storeImmediate(Code.MOV_RM32_IMM32, address, OpKind.IMMEDIATE32, value);
      default -> storeImmediate(Code.MOV_RM64_IMM32, address, OpKind.IMMEDIATE32TO64, value);
    }
  }

  private void storeImmediate(int code, Operand address, int opKind, long value) {
    expressions.plain(code).with(address).operand(Operand.immediate(opKind, value));
  }

  private void storeBehindBarrier(Tree tree) {
    int word = expressions.value(tree.right());
    Operand address = expressions.address(tree.left());
    int object = expressions.value(tree.operand(2));
    expressions.add(Form.BARRIER).with(address).inRegister(word).inRegister(object);
  }

  private void enter(Tree tree) {
    X86Instruction entry = expressions.add(Form.ENTER).destroying(0);
    if (function.helper() == null) {
      receive(entry, tree);
      return;
    }
    int[] results = tree.results();
    for (int i = 0; i < results.length; i++) {
      if (results[i] != Tree.UNUSED) {
        parameters |= 1 << i;
        entry.fixedOutput(results[i], Registers.ofParameter(i, values.isFloat(results[i])));
      }
    }
  }

  private static void receive(X86Instruction instruction, Tree tree) {
    int[] results = tree.results();
    for (int i = 0; i < results.length; i++) {
      if (results[i] != Tree.UNUSED) {
        instruction.fixedOutput(results[i], Registers.GUEST[i]);
      }
    }
  }

  private int[] arguments(Tree tree) {
    int[] arguments = new int[tree.operandCount()];
    for (int i = 0; i < arguments.length; i++) {
      arguments[i] = expressions.value(tree.operand(i));
    }
    return arguments;
  }

  private X86Instruction callGuest(Form form, Tree tree) {
    int[] arguments = arguments(tree);
    X86Instruction call = expressions.add(form);
    if (tree.left().isConstant() && tree.left().immediate() >>> 30 == 0) {
      call.operand(Operand.context(tree.left().immediate() + Vm.SLOT_PAYLOAD));
    } else {
      call.fixedInput(arguments[0], Registers.DESCRIPTOR)
          .operand(Operand.memory(Registers.VM, Registers.DESCRIPTOR, 1, Vm.SLOT_PAYLOAD));
    }
    for (int i = 1; i < arguments.length; i++) {
      call.fixedInput(arguments[i], Registers.GUEST[Convention.CALLEE + i - 1]);
    }
    return call;
  }

  private void callRoutine(Tree tree) {
    Routine routine = tree.origin().payload(Routine.class);
    int[] arguments = arguments(tree);
    if (routine instanceof Routine.Native helper) {
      callHelper(helper, arguments, tree);
      return;
    }
    if (arguments.length > ExitArea.MAX_ARGUMENTS) {
      throw new IllegalArgumentException(routine.name() + " has too many arguments");
    }
    reachesJava = true;
    X86Instruction call = withState(expressions.add(Form.CALL_JAVA), tree);
    for (int argument : arguments) {
      call.anywhere(argument, Long.BYTES);
    }
    call.outputs = tree.results();
  }

  private void callHelper(Routine.Native helper, int[] arguments, Tree tree) {
    X86Instruction call = expressions.add(Form.CALL_HELPER);
    Effects effects = UNKNOWN;
    if (!helper.equals(function.helper())) {
      call.immediate = helper.address();
      effects = cache.codeAt(call.immediate).effects();
    }
    call.destroying(effects.clobbers());
    if (effects.reachesJava()) {
      reachesJava = true;
      withState(call, tree);
    }
    for (int i = 0; i < arguments.length; i++) {
      if ((effects.parameters() & 1 << i) != 0) {
        call.fixedInput(arguments[i], Registers.ofParameter(i, values.isFloat(arguments[i])));
      }
    }
    for (int result : tree.results()) {
      call.fixedOutput(result, Registers.ofParameter(0, values.isFloat(result)));
    }
  }

  private void leave(Tree tree) {
    int[] results = arguments(tree);
    X86Instruction leave = expressions.add(Form.RETURN);
    for (int i = 0; i < results.length; i++) {
      leave.fixedInput(
          results[i],
          function.helper() == null
              ? Registers.GUEST[Convention.COUNT + i]
              : Registers.ofParameter(0, tree.left().sort == Sort.FLOAT));
    }
  }
}
