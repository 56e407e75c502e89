package dev.perigee.jmh;

import java.util.function.LongSupplier;
import org.luaj.vm2.LuaValue;
import org.luaj.vm2.lib.TwoArgFunction;
import org.luaj.vm2.lib.jse.CoerceJavaToLua;
import org.luaj.vm2.lib.jse.JsePlatform;

/** Through LuaJ's own API, with its standard globals. */
public class LuajCrossingBenchmark extends CrossingBenchmark {
  private LuaValue evaluate() {
    return JsePlatform.standardGlobals().load(crossing.source).call();
  }

  @Override
  LongSupplier prepare() {
    LuaValue function = evaluate();
    return switch (crossing) {
      case CONTEXT -> () -> evaluate().tolong();
      case CALL, WORK -> () -> function.call(LuaValue.valueOf(3), LuaValue.valueOf(4)).tolong();
      case FUNCTION -> {
        LuaValue argument = new Add();
        yield () -> function.call(argument).tolong();
      }
      case METHOD -> {
        LuaValue argument = CoerceJavaToLua.coerce(new Crossing.Calculator());
        yield () -> function.call(argument).tolong();
      }
      case SHORT_STRING, LONG_STRING -> {
        String text = crossing.text();
        yield () -> function.call(LuaValue.valueOf(text)).tojstring().length();
      }
      case RECORD -> () -> sumOfFields(function.call(LuaValue.valueOf(1)));
      case ARRAY_OUT -> () -> sumOfElements(function.call(LuaValue.valueOf(Crossing.ELEMENTS)));
      case ARRAY_IN -> {
        int[] numbers = Crossing.numbers();
        yield () -> function.call(tableOf(numbers)).tolong();
      }
    };
  }

  private static long sumOfFields(LuaValue table) {
    return table.get("x").tolong() + table.get("y").tolong() + table.get("z").tolong();
  }

  private static long sumOfElements(LuaValue table) {
    long sum = 0;
    for (int i = 0; i < Crossing.ELEMENTS; i++) {
      sum += table.get(i + 1).tolong();
    }
    return sum;
  }

  private static LuaValue tableOf(int[] numbers) {
    LuaValue table = LuaValue.tableOf(numbers.length, 0);
    for (int i = 0; i < numbers.length; i++) {
      table.set(i + 1, LuaValue.valueOf(numbers[i]));
    }
    return table;
  }

  private static final class Add extends TwoArgFunction {
    @Override
    public LuaValue call(LuaValue a, LuaValue b) {
      return valueOf(a.toint() + b.toint());
    }
  }
}
