package dev.perigee.lua.lib.string;

import dev.perigee.gc.memory.Word;
import dev.perigee.lua.builtins.Checks;
import dev.perigee.lua.heap.LuaError;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.runtime.LuaContext;

/** Why {@link Formatter} has stopped at a directive. */
enum FormatFault {
  /** No error: the argument's {@code __tostring} has to be called. */
  NEEDS_METAMETHOD,
  NO_VALUE,
  TOO_LONG,
  UNKNOWN_CONVERSION,
  BAD_MODIFIERS,
  MODIFIED_LITERAL,
  NO_LITERAL,
  CONTAINS_ZEROS,
  NOT_A_NUMBER;

  /** As a word, which no buffer equals. */
  long token() {
    return Word.ofToken(ordinal());
  }

  /** The error for the directive whose '%' is at an offset, and for its argument. */
  LuaError error(LuaContext context, long format, int at, int index, long value) {
    return switch (this) {
      case NEEDS_METAMETHOD -> throw new IllegalStateException("not an error");
      case NO_VALUE -> Checks.badArgument(context, index, "no value");
      case TOO_LONG -> Checks.error(context, "invalid format (too long)");
      case UNKNOWN_CONVERSION ->
          Checks.error(context, "invalid conversion '" + quote(format, at) + "' to 'format'");
      case BAD_MODIFIERS ->
          Checks.error(context, "invalid conversion specification: '" + quote(format, at) + "'");
      case MODIFIED_LITERAL -> Checks.error(context, "specifier '%q' cannot have modifiers");
      case NO_LITERAL -> Checks.badArgument(context, index, "value has no literal form");
      case CONTAINS_ZEROS -> Checks.badArgument(context, index, "string contains zeros");
      case NOT_A_NUMBER -> StringNode.badNumber(context, index, value);
    };
  }

  private static String quote(long format, int at) {
    long directive = Directive.parse(format, at + 1);
    int length = (int) Directive.length(directive) + (Directive.conversion(directive) == 0 ? 0 : 1);
    return Strings.toJava(format).substring(at, at + length);
  }
}
