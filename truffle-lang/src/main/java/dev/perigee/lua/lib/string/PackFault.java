package dev.perigee.lua.lib.string;

import dev.perigee.jit.guest.Control;
import dev.perigee.lua.builtins.Checks;
import dev.perigee.lua.heap.LuaError;
import dev.perigee.lua.heap.ValueLists;
import dev.perigee.lua.runtime.LuaContext;

/** What can be wrong in a call of {@code string.pack}, {@code packsize} or {@code unpack}. */
enum PackFault {
  BAD_OPTION("invalid format option '?'"),
  BAD_SIZE("integral size (?) out of limits [1,16]"),
  MISSING_SIZE("missing size for format option 'c'"),
  WIDE_INTEGER("?-byte integer does not fit into Lua Integer"),
  TOO_MANY_RESULTS("stack overflow (too many results)"),
  // From here on, the detail is the index of an argument.
  BAD_ALIGNMENT_OPTION("invalid next option for option 'X'"),
  BAD_ALIGNMENT("format asks for alignment not power of 2"),
  VARIABLE_LENGTH("variable-length format"),
  TOO_LARGE("format result too large"),
  INTEGER_OVERFLOW("integer overflow"),
  UNSIGNED_OVERFLOW("unsigned overflow"),
  LENGTH_OVERFLOW("string length does not fit in given size"),
  LONG_STRING("string longer than given size"),
  CONTAINS_ZEROS("string contains zeros"),
  SHORT_DATA("data string too short"),
  UNFINISHED_STRING("unfinished string for format 'z'"),
  NOT_A_NUMBER("number"),
  NOT_A_STRING("string");

  private static final int FAULT = 0;
  private static final int DETAIL = 1;

  private final String message;

  PackFault(String message) {
    this.message = message;
  }

  /** Records this fault for {@link #check}, and gives {@link PackFormat#FAILED}. */
  long report(long vm, long detail) {
    Scratch.setResult(vm, FAULT, ordinal());
    Scratch.setResult(vm, DETAIL, detail);
    return PackFormat.FAILED;
  }

  /** Raises the recorded fault if a helper has failed. The arguments are in the transfer area. */
  static void check(LuaContext context, long vm, boolean failed) {
    if (failed) {
      Control.retryInInterpreter();
      PackFault fault = values()[(int) Scratch.result(vm, FAULT)];
      throw fault.error(context, (int) Scratch.result(vm, DETAIL));
    }
  }

  private LuaError error(LuaContext context, int detail) {
    if (compareTo(BAD_ALIGNMENT_OPTION) < 0) {
      String shown = this == BAD_OPTION ? Character.toString(detail) : Integer.toString(detail);
      return Checks.error(context, message.replace("?", shown));
    } else if (compareTo(NOT_A_NUMBER) < 0) {
      return Checks.badArgument(context, detail, message);
    }
    long value = ValueLists.at(context.vm(), detail);
    return this == NOT_A_NUMBER
        ? StringNode.badNumber(context, detail, value)
        : Checks.wrongType(context, detail, message, value);
  }
}
