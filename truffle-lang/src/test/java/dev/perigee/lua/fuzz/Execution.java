package dev.perigee.lua.fuzz;

import dev.perigee.gc.memory.Word;
import dev.perigee.lua.builtins.Call;
import dev.perigee.lua.builtins.Contexts;
import dev.perigee.lua.builtins.JavaBuiltin;
import dev.perigee.lua.builtins.Modules;
import dev.perigee.lua.heap.LuaType;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.heap.Tables;
import dev.perigee.lua.heap.ValueLists;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.lib.base.BaseLibrary;
import dev.perigee.lua.lib.base.CoroutineLibrary;
import dev.perigee.lua.lib.debug.DebugLibrary;
import dev.perigee.lua.lib.math.MathLibrary;
import dev.perigee.lua.lib.string.StringLibrary;
import dev.perigee.lua.lib.string.Utf8Library;
import dev.perigee.lua.lib.table.TableLibrary;
import dev.perigee.lua.parser.Parser;
import dev.perigee.lua.runtime.LuaContext;
import dev.perigee.lua.runtime.ScriptFunction;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Runs a program in a fresh context. The log is spelled as {@code reference.lua} spells it. */
final class Execution {
  private static final long PACE_NANOS = 300_000;
  private static final int FIRST_INDEX = -2;
  private static final int LAST_INDEX = 100;
  private static final List<String> FIELDS = List.of("x", "y", "z", "w");

  /** Slows the program, so that the compiler thread finishes while it runs. */
  private enum Pace implements JavaBuiltin {
    PACE;

    @Override
    public void call(Call call) {
      LockSupport.parkNanos(PACE_NANOS);
    }
  }

  private Execution() {}

  static Outcome run(String source, Setup setup) {
    try (LuaContext context = Contexts.bare(setup.options());
        Watchdog _ = new Watchdog(() -> context.safepoints().submit(Execution::giveUp))) {
      BaseLibrary.open(context);
      CoroutineLibrary.open(context);
      TableLibrary.open(context);
      StringLibrary.open(context);
      Utf8Library.open(context);
      MathLibrary.open(context);
      DebugLibrary.open(context);
      if (setup.races()) {
        Modules.define(context, context.globals(), Pace.values());
      }
      byte[] bytes = source.getBytes(StandardCharsets.ISO_8859_1);
      long main = context.load(Parser.parse(bytes, "=fuzz"), context.globals(), false);
      context.heap().slots().strong(main);
      ScriptFunction function = (ScriptFunction) context.functionOf(main);
      long vm = context.vm();
      ValueLists.set(vm);
      List<String> log =
          context.tryCall(main) ? log(vm) : List.of("error " + show(ValueLists.at(vm, 0)));
      return new Outcome(log, interpreted(function), null);
    } catch (RuntimeException | AssertionError | StackOverflowError e) {
      return new Outcome(List.of(), 0, e);
    }
  }

  private static void giveUp() {
    throw new IllegalStateException("the program does not end");
  }

  private static long interpreted(ScriptFunction function) {
    long count = 0;
    for (int pc = 0; pc < function.instructionCount(); pc++) {
      count += function.instruction(pc).executions();
    }
    for (int i = 0; i < function.prototype().children().size(); i++) {
      count += interpreted(function.child(i));
    }
    return count;
  }

  private static List<String> log(long vm) {
    long log = ValueLists.at(vm, 0);
    if (!Values.isTable(log) || !Word.isInteger(ValueLists.at(vm, 1))) {
      throw new IllegalArgumentException("the program returns no list and length");
    }
    long count = Word.asInteger(ValueLists.at(vm, 1));
    List<String> lines = new ArrayList<>();
    for (long i = 1; i <= count; i++) {
      long value = Tables.getInteger(vm, log, i);
      lines.add(Values.isTable(value) ? showTable(vm, value) : show(value));
    }
    return lines;
  }

  private static String showTable(long vm, long table) {
    StringBuilder line = new StringBuilder("table");
    for (int i = FIRST_INDEX; i <= LAST_INDEX; i++) {
      appendEntry(line, Integer.toString(i), Tables.getInteger(vm, table, i));
    }
    for (String field : FIELDS) {
      appendEntry(line, field, Tables.get(vm, table, field));
    }
    return line.toString();
  }

  private static void appendEntry(StringBuilder line, String key, long value) {
    if (value != Word.NIL) {
      line.append(' ').append(key).append('=').append(show(value));
    }
  }

  private static String show(long value) {
    if (Word.isFloat(value)) {
      double number = Word.asFloat(value);
      return Double.isNaN(number) ? "nan" : "f" + Long.toHexString(Double.doubleToLongBits(number));
    } else if (Word.isInteger(value)) {
      return Long.toString(Word.asInteger(value));
    } else if (Values.isString(value)) {
      return '"' + Strings.toJava(value) + '"';
    }
    LuaType type = LuaType.of(value);
    return type == LuaType.BOOLEAN ? Boolean.toString(value == Word.TRUE) : type.text();
  }
}
