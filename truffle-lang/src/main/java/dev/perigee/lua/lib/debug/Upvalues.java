package dev.perigee.lua.lib.debug;

import dev.perigee.gc.memory.Word;
import dev.perigee.lua.builtins.Call;
import dev.perigee.lua.heap.Cells;
import dev.perigee.lua.heap.Closures;
import dev.perigee.lua.heap.Concatenation;
import dev.perigee.lua.heap.LuaType;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.runtime.CapturedVariable;
import dev.perigee.lua.runtime.ScriptFunction;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The functions on upvalues. A builtin's can be looked at, but not changed. */
final class Upvalues {
  private Upvalues() {}

  /** One upvalue of one closure; {@code script} is null for a builtin. */
  private record Upvalue(long closure, int index, @Nullable ScriptFunction script) {
    long cell() {
      return Closures.cell(closure, index);
    }

    String name() {
      return script == null
          ? ""
          : Objects.requireNonNullElse(
              script.prototype().upvalues().get(index).name(), "(no name)");
    }
  }

  /** From a function argument and the number after it; null if there is no such upvalue. */
  private static @Nullable Upvalue find(Call call, int argument) {
    int index = (int) call.integer(argument + 1) - 1;
    long closure = call.ofType(argument, LuaType.FUNCTION);
    ScriptFunction script = new FunctionView(call.context().functionOf(closure)).script();
    return Word.below(index, Closures.cellCount(closure))
        ? new Upvalue(closure, index, script)
        : null;
  }

  static void get(Call call) {
    Upvalue upvalue = find(call, 0);
    if (upvalue != null) {
      long value = Cells.get(upvalue.cell());
      // A builtin's functions and tables may be unchecked parts of its implementation.
      boolean shown =
          upvalue.script() != null || Values.isThread(value) || Concatenation.accepts(value);
      call.push(upvalue.name());
      call.push(shown ? value : Word.NIL);
    }
  }

  static void set(Call call) {
    long value = call.any(2);
    Upvalue upvalue = find(call, 0);
    ScriptFunction script = upvalue == null ? null : upvalue.script();
    if (upvalue != null && script != null) {
      new Place.Cell(upvalue.cell(), script.upvalue(upvalue.index())).set(call.vm(), value);
      call.push(upvalue.name());
    }
  }

  static void identify(Call call) {
    Upvalue upvalue = find(call, 0);
    call.push(upvalue == null ? Word.NIL : Word.ofToken(Cells.identity(call.vm(), upvalue.cell())));
  }

  static void join(Call call) {
    Upvalue target = existing(call, 0);
    Upvalue source = existing(call, 2);
    CapturedVariable replaced = variable(call, 0, target);
    variable(call, 2, source).startVarying();
    replaced.startVarying();
    call.context().coroutines().expandEveryStack();
    Closures.replaceCell(call.vm(), target.closure(), target.index(), source.cell());
  }

  private static Upvalue existing(Call call, int argument) {
    Upvalue upvalue = find(call, argument);
    if (upvalue == null) {
      throw call.badArgument(argument + 1, "invalid upvalue index");
    }
    return upvalue;
  }

  private static CapturedVariable variable(Call call, int argument, Upvalue upvalue) {
    ScriptFunction script = upvalue.script();
    if (script == null) {
      throw call.badArgument(argument, "Lua function expected");
    }
    return script.upvalue(upvalue.index());
  }
}
