package dev.perigee.lua.polyglot;

import com.oracle.truffle.api.CompilerDirectives.TruffleBoundary;
import com.oracle.truffle.api.exception.AbstractTruffleException;
import com.oracle.truffle.api.interop.ExceptionType;
import com.oracle.truffle.api.interop.InteropLibrary;
import com.oracle.truffle.api.library.ExportLibrary;
import com.oracle.truffle.api.library.ExportMessage;
import dev.perigee.lua.parser.SyntaxError;

/** A Lua error that has reached the host. */
@ExportLibrary(InteropLibrary.class)
final class LuaException extends AbstractTruffleException {
  private static final long serialVersionUID = 1L;

  private final ExceptionType type;

  LuaException(String message, ExceptionType type) {
    super(message);
    this.type = type;
  }

  @ExportMessage
  ExceptionType getExceptionType() {
    return type;
  }

  @ExportMessage
  @TruffleBoundary
  boolean isExceptionIncompleteSource() {
    return type == ExceptionType.PARSE_ERROR && SyntaxError.isIncomplete(getMessage());
  }
}
