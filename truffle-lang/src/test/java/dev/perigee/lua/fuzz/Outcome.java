package dev.perigee.lua.fuzz;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a run of a program gave.
 *
 * @param log a line for each value that it emitted, or its error
 * @param interpreted how many of its instructions the interpreter ran
 * @param failure the Java exception that ended it
 */
record Outcome(List<String> log, long interpreted, @Nullable Throwable failure) {
  /** Null if all is well. The first line says what kind of fault it is. */
  @Nullable String faultAgainst(List<String> expected) {
    if (failure != null) {
      Throwable cause = failure;
      while (cause.getCause() != null) {
        cause = cause.getCause();
      }
      List<StackTraceElement> trace = List.of(cause.getStackTrace());
      return cause.getClass().getSimpleName()
          + (trace.isEmpty() ? "" : " at " + trace.getFirst())
          + "\n"
          + String.valueOf(cause.getMessage()).lines().findFirst().orElse("")
          + "\n"
          + trace.subList(0, Math.min(trace.size(), 10));
    }
    for (int i = 0; i < Math.max(log.size(), expected.size()); i++) {
      String wanted = i < expected.size() ? expected.get(i) : "nothing";
      String got = i < log.size() ? log.get(i) : "nothing";
      if (!wanted.equals(got)) {
        return "wrong result\nvalue " + (i + 1) + " should be " + wanted + "\nbut is " + got;
      }
    }
    return null;
  }
}
