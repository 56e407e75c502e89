package dev.perigee.lua.polyglot;

import com.oracle.truffle.api.CompilerDirectives.TruffleBoundary;
import com.oracle.truffle.api.exception.AbstractTruffleException;
import com.oracle.truffle.api.interop.ExceptionType;
import com.oracle.truffle.api.interop.InteropLibrary;
import com.oracle.truffle.api.interop.UnknownIdentifierException;
import com.oracle.truffle.api.interop.UnsupportedMessageException;
import com.oracle.truffle.api.library.ExportLibrary;
import com.oracle.truffle.api.library.ExportMessage;
import com.oracle.truffle.api.source.SourceSection;
import dev.perigee.lua.parser.SyntaxError;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A Lua error that has reached the host. Its one member, {@code value}, is what Lua raised. */
@ExportLibrary(InteropLibrary.class)
final class LuaException extends AbstractTruffleException {
  private static final long serialVersionUID = 1L;
  private static final String VALUE = "value";

  private final ExceptionType type;
  private final transient Object value;
  private final transient List<LuaFrame> frames;
  private final transient @Nullable SourceSection line;

  LuaException(String message, Object value, List<LuaFrame> frames) {
    super(message);
    this.value = value;
    this.frames = frames;
    type = ExceptionType.RUNTIME_ERROR;
    line = frames.isEmpty() ? null : frames.getFirst().getSourceSection();
  }

  /** A syntax error. */
  LuaException(String message, SourceSection line) {
    super(message);
    this.line = line;
    type = ExceptionType.PARSE_ERROR;
    value = message;
    frames = List.of();
  }

  /** An error that no Lua code raised. */
  static LuaException of(String message) {
    return new LuaException(message, message, List.of());
  }

  Object value() {
    return value;
  }

  List<LuaFrame> frames() {
    return frames;
  }

  boolean belongsTo(Embedding embedding) {
    return !(value instanceof LuaObject object) || object.embedding() == embedding;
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

  @ExportMessage
  boolean hasSourceLocation() {
    return line != null;
  }

  @ExportMessage
  SourceSection getSourceLocation() throws UnsupportedMessageException {
    if (line == null) {
      throw UnsupportedMessageException.create();
    }
    return line;
  }

  @ExportMessage
  boolean hasMembers() {
    return true;
  }

  @ExportMessage
  Object getMembers(boolean includeInternal) {
    return new ValueArray(new Object[] {VALUE});
  }

  @ExportMessage
  boolean isMemberReadable(String member) {
    return member.equals(VALUE);
  }

  @ExportMessage
  Object readMember(String member) throws UnknownIdentifierException {
    if (!isMemberReadable(member)) {
      throw UnknownIdentifierException.create(member);
    }
    return value;
  }
}
