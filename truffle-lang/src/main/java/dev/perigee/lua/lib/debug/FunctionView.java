package dev.perigee.lua.lib.debug;

import dev.perigee.lua.bytecode.ChunkName;
import dev.perigee.lua.bytecode.Prototype;
import dev.perigee.lua.runtime.LuaFunction;
import dev.perigee.lua.runtime.ScriptFunction;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What Lua may know of a function's code. Library code passes for C, whatever it is made of. */
record FunctionView(LuaFunction function) {
  /** Null for library code. */
  @Nullable ScriptFunction script() {
    return function instanceof ScriptFunction script && !script.isBuiltin() ? script : null;
  }

  /** Null for library code. */
  @Nullable Prototype prototype() {
    ScriptFunction script = script();
    return script == null ? null : script.prototype();
  }

  String source() {
    Prototype code = prototype();
    return code == null ? "=[C]" : Objects.requireNonNullElse(code.source(), "=?");
  }

  String shortSource() {
    return ChunkName.shorten(source());
  }

  String what() {
    if (function.isBuiltin()) {
      return "C";
    }
    return firstLine() == 0 ? "main" : "Lua";
  }

  int firstLine() {
    Prototype code = prototype();
    return code == null ? -1 : code.firstLine();
  }

  int lastLine() {
    Prototype code = prototype();
    return code == null ? -1 : code.lastLine();
  }

  /** The line of an instruction, or -1. */
  int line(int pc) {
    return function instanceof ScriptFunction script ? script.line(pc) : -1;
  }
}
