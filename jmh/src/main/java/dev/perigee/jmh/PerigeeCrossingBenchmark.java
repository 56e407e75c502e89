package dev.perigee.jmh;

import java.util.function.LongSupplier;
import org.graalvm.polyglot.Context;
import org.graalvm.polyglot.Engine;
import org.graalvm.polyglot.HostAccess;
import org.graalvm.polyglot.Value;
import org.graalvm.polyglot.proxy.ProxyExecutable;
import org.openjdk.jmh.annotations.TearDown;

/** Through the polyglot API. The contexts share an engine. */
public class PerigeeCrossingBenchmark extends CrossingBenchmark {
  private final Engine engine =
      Engine.newBuilder("lua").option("engine.WarnInterpreterOnly", "false").build();

  private Context newContext() {
    return Context.newBuilder("lua").engine(engine).allowHostAccess(HostAccess.ALL).build();
  }

  @Override
  LongSupplier prepare() {
    Value function = newContext().eval("lua", crossing.source);
    return switch (crossing) {
      case CONTEXT -> this::useOnce;
      case CALL, WORK -> () -> function.execute(3, 4).asLong();
      case FUNCTION -> {
        ProxyExecutable add = given -> given[0].asInt() + given[1].asInt();
        Value argument = function.getContext().asValue(add);
        yield () -> function.execute(argument).asLong();
      }
      case METHOD -> {
        Value argument = function.getContext().asValue(new Crossing.Calculator());
        yield () -> function.execute(argument).asLong();
      }
      case SHORT_STRING, LONG_STRING -> {
        String text = crossing.text();
        yield () -> function.execute(text).asString().length();
      }
      case RECORD -> () -> sumOfFields(function.execute(1));
      case ARRAY_OUT -> () -> sumOfElements(function.execute(Crossing.ELEMENTS));
      case ARRAY_IN -> {
        Value toTable = function.getContext().eval("lua", "return java.totable");
        Object numbers = Crossing.numbers();
        yield () -> function.execute(toTable.execute(numbers)).asLong();
      }
    };
  }

  private long useOnce() {
    try (Context context = newContext()) {
      return context.eval("lua", crossing.source).asLong();
    }
  }

  private static long sumOfFields(Value table) {
    return table.getMember("x").asLong()
        + table.getMember("y").asLong()
        + table.getMember("z").asLong();
  }

  private static long sumOfElements(Value table) {
    long sum = 0;
    for (long element : table.as(long[].class)) {
      sum += element;
    }
    return sum;
  }

  @TearDown
  public void tearDown() {
    engine.close();
  }
}
