package dev.perigee.lua.lib.string;

import com.oracle.truffle.api.CompilerDirectives;
import dev.perigee.lua.builtins.Checks;
import dev.perigee.lua.runtime.LuaContext;

/** What can be wrong with a pattern or a replacement. None is an error until a match reaches it. */
enum PatternFault {
  ENDS_WITH_ESCAPE("malformed pattern (ends with '%')"),
  UNCLOSED_SET("malformed pattern (missing ']')"),
  SHORT_BALANCE("malformed pattern (missing arguments to '%b')"),
  FRONTIER_WITHOUT_SET("missing '[' after '%f' in pattern"),
  TOO_MANY_CAPTURES("too many captures"),
  NO_OPEN_CAPTURE("invalid pattern capture"),
  UNFINISHED_CAPTURE("unfinished capture"),
  NO_SUCH_CAPTURE("invalid capture index %"),
  TOO_COMPLEX("pattern too complex"),
  BAD_REPLACEMENT("invalid use of '%' in replacement string");

  private final String message;

  PatternFault(String message) {
    this.message = message;
  }

  /** A number below {@link Match#NONE} that fits in a short. */
  long code() {
    return code(0);
  }

  /** With the digit that names a capture. */
  long code(long digit) {
    return ~(ordinal() + 1 << 4 | digit);
  }

  /** Raises the error if a search has ended in one. */
  static void check(LuaContext context, long match) {
    if (Match.isFault(match)) {
      CompilerDirectives.transferToInterpreter();
      PatternFault fault = values()[(int) (~match >> 4) - 1];
      throw Checks.error(
          context, fault == NO_SUCH_CAPTURE ? fault.message + (~match & 15) : fault.message);
    }
  }
}
