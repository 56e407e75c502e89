package dev.perigee.lua.nodes;

import dev.perigee.lua.bytecode.Instruction;
import dev.perigee.lua.bytecode.Names;
import dev.perigee.lua.bytecode.Prototype;
import dev.perigee.lua.heap.Conversions;
import dev.perigee.lua.heap.LuaError;
import dev.perigee.lua.heap.Metamethod;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.runtime.LuaFunction;
import dev.perigee.lua.runtime.ScriptFunction;
import org.jspecify.annotations.Nullable;

/**
 * The errors of operations, with the names of the variables at fault. A method that gives an int
 * has raised its error, and the instruction returns that at once.
 */
final class Failures {
  private Failures() {}

  static int raise(LuaFunction function, LuaError error) {
    return function.context().interpreter().raise(error);
  }

  static LuaError call(LuaFunction function, int pc, long callee) {
    Prototype code = namedCode(function);
    return misuse(function, "call", callee, code == null ? null : Names.ofCallee(code, pc));
  }

  /** {@code direct} says that the object is the instruction's own operand. */
  static int index(LuaFunction function, int pc, long object, boolean direct) {
    Prototype code = direct ? namedCode(function) : null;
    Names.Name name = code == null ? null : indexedName(code, pc);
    return raise(function, misuse(function, "index", object, name));
  }

  private static Names.@Nullable Name indexedName(Prototype code, int pc) {
    Instruction instruction = code.code().get(pc);
    return switch (instruction.op()) {
      case GET_UPVALUE_FIELD -> Names.ofUpvalue(code, instruction.b());
      case SET_UPVALUE_FIELD -> Names.ofUpvalue(code, instruction.a());
      case SET_INDEX -> Names.ofRegister(code, pc, instruction.a());
      default -> Names.ofRegister(code, pc, instruction.b());
    };
  }

  static int operator(OperatorNode node, long a, long b) {
    Instruction code = node.code();
    if (node.event == Metamethod.LEN) {
      return operand(node, "get length of", a, code.b());
    }
    boolean bitwise = node instanceof BitwiseNode;
    if (bitwise && Values.isNumber(a) && Values.isNumber(b)) {
      int culprit = Conversions.isIntegral(a) ? code.c() : code.b();
      String name = describe(operandName(node, culprit));
      return raise(
          node.function, LuaError.here("number" + name + " has no integer representation"));
    }
    String action = bitwise ? "perform bitwise operation on" : "perform arithmetic on";
    return Values.isNumber(a)
        ? operand(node, action, b, code.c())
        : operand(node, action, a, code.b());
  }

  static int operand(ScriptNode node, String action, long value, int operand) {
    return raise(node.function, misuse(node.function, action, value, operandName(node, operand)));
  }

  static int comparison(ScriptNode node, long a, long b) {
    long vm = node.function.context().vm();
    String first = Conversions.typeName(vm, a);
    String second = Conversions.typeName(vm, b);
    String message =
        first.equals(second)
            ? "attempt to compare two " + first + " values"
            : "attempt to compare " + first + " with " + second;
    return raise(node.function, LuaError.here(message));
  }

  private static Names.@Nullable Name operandName(ScriptNode node, int operand) {
    Prototype code = namedCode(node.function);
    return code == null ? null : Names.ofOperand(code, node.pc, operand);
  }

  private static @Nullable Prototype namedCode(LuaFunction function) {
    return function instanceof ScriptFunction f && !f.isBuiltin() ? f.prototype() : null;
  }

  private static LuaError misuse(
      LuaFunction function, String action, long value, Names.@Nullable Name name) {
    String type = Conversions.typeName(function.context().vm(), value);
    return LuaError.here("attempt to " + action + " a " + type + " value" + describe(name));
  }

  private static String describe(Names.@Nullable Name name) {
    return name == null ? "" : " (" + name.kind() + " '" + name.name() + "')";
  }
}
