package dev.perigee.lua.polyglot;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.graalvm.polyglot.Context;
import org.graalvm.polyglot.HostAccess;
import org.graalvm.polyglot.PolyglotException;
import org.graalvm.polyglot.Value;

/** What the tests of embedding share. */
final class Embedded {
  private Embedded() {}

  static Context.Builder builder() {
    return Context.newBuilder("lua").option("engine.WarnInterpreterOnly", "false");
  }

  /** With access to all host objects, and to the classes of two packages. */
  static Context trusting(String jit) {
    return builder()
        .option("lua.Jit", jit)
        .allowHostAccess(HostAccess.ALL)
        .allowHostClassLookup(name -> name.matches("java\\.(util|lang)\\.\\w+|int(\\[])?"))
        .build();
  }

  /** Runs a chunk, whose assertions fail the test. */
  static Value run(Context lua, String source, Object... arguments) {
    return lua.parse("lua", source).execute(arguments);
  }

  static PolyglotException failure(Context lua, String source, Object... arguments) {
    PolyglotException e = assertThrows(PolyglotException.class, () -> run(lua, source, arguments));
    assertFalse(e.isInternalError(), e.toString());
    return e;
  }
}
