package dev.perigee.lua.script;

import dev.perigee.lua.bytecode.ChunkName;
import dev.perigee.lua.parser.SyntaxError;
import javax.script.ScriptException;
import org.graalvm.polyglot.PolyglotException;
import org.graalvm.polyglot.SourceSection;

/** Turns polyglot exceptions into JSR-223's. */
final class Failures {
  private Failures() {}

  /** The cause is the host's own exception, if that is what ended the script. */
  static ScriptException of(PolyglotException failure, String scriptName) {
    String message =
        failure.isHostException() ? failure.asHostException().toString() : failure.getMessage();
    String file = scriptName;
    int line = SyntaxError.lineOf(String.valueOf(message), ChunkName.shorten("=" + scriptName));
    SourceSection location = failure.getSourceLocation();
    if (line == 0 && location != null) {
      file = location.getSource().getName();
      line = location.getStartLine();
    }
    ScriptException exception = new ScriptException(message, file, line == 0 ? -1 : line);
    exception.initCause(failure.isHostException() ? failure.asHostException() : failure);
    return exception;
  }
}
