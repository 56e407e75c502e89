package dev.perigee.lua.lib.string;

import com.oracle.truffle.api.CompilerDirectives;
import dev.perigee.gc.memory.Word;
import dev.perigee.gc.stack.Frame;
import dev.perigee.jit.guest.Control;
import dev.perigee.lua.builtins.BuiltinNode;
import dev.perigee.lua.builtins.Checks;
import dev.perigee.lua.heap.Conversions;
import dev.perigee.lua.heap.LuaError;
import dev.perigee.lua.heap.ValueLists;
import dev.perigee.lua.runtime.BuiltinFunction;
import dev.perigee.lua.runtime.LuaContext;

/** A builtin of these libraries. */
abstract class StringNode extends BuiltinNode {
  StringNode(BuiltinFunction function) {
    super(function);
  }

  /** The number for a value that stands for an integer, or nil; for helpers. */
  static long integral(long vm, long value) {
    if (Word.isInteger(value)) {
      return value;
    }
    long number = Conversions.toNumber(vm, value);
    return Conversions.isIntegral(number) ? number : Word.NIL;
  }

  /** The error for an argument that is no number, or no integer where one is needed. */
  static LuaError badNumber(LuaContext context, int index, long value) {
    return Conversions.toNumber(context.vm(), value) == Word.NIL
        ? Checks.wrongType(context, index, "number", value)
        : Checks.badArgument(context, index, "number has no integer representation");
  }

  /** For a length, an offset or a count. */
  static void setOffset(long frame, int register, long offset) {
    Frame.set(frame, register, Word.ofSmallInteger(offset));
  }

  static long offset(long frame, int register) {
    return Word.asInteger(Frame.get(frame, register));
  }

  static int noResult(long vm) {
    ValueLists.set(vm);
    return Control.RETURN;
  }

  /** Raises an error unless the condition holds. */
  final void require(boolean condition, String message) {
    if (!condition) {
      CompilerDirectives.transferToInterpreter();
      throw Checks.error(context, message);
    }
  }

  /** Raises an error unless one result for each of this many bytes can be returned. */
  final void requireRoom(long count) {
    require(count <= ValueLists.MAX_COUNT, "stack overflow (string slice too long)");
  }

  /** The error for the first argument that is no integer from 0 to {@code max}; there is one. */
  final LuaError badCode(long vm, long max) {
    int index = 0;
    while (!Word.below(max, Checks.integer(context, index, exactArgument(vm, index)))) {
      index++;
    }
    return Checks.badArgument(context, index, "value out of range");
  }
}
