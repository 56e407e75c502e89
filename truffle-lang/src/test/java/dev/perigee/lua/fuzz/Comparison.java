package dev.perigee.lua.fuzz;

import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Holds the interpreter to the reference, if there is one, and other setups to the interpreter. */
final class Comparison implements AutoCloseable {
  private final @Nullable ReferenceLua reference = ReferenceLua.find();
  private final Consumer<Setup> beforeRun;
  private double latestCompiled;

  record Fault(Setup setup, String description) {
    String kind() {
      return description.lines().findFirst().orElseThrow();
    }
  }

  Comparison(Consumer<Setup> beforeRun) {
    this.beforeRun = beforeRun;
  }

  /** Setups take turns: a new program finds more than the same one run in another way. */
  static Setup setupFor(long seed) {
    Setup[] all = Setup.values();
    return all[1 + Math.floorMod(seed, all.length - 1)];
  }

  boolean hasReference() {
    return reference != null;
  }

  /** The first fault, or null. */
  @Nullable Fault check(String source, List<Setup> setups) {
    beforeRun.accept(Setup.INTERPRETER);
    Outcome base = Execution.run(source, Setup.INTERPRETER);
    boolean asks = reference != null && base.failure() == null;
    String fault = base.faultAgainst(asks ? reference.run(source) : base.log());
    if (fault != null) {
      return new Fault(Setup.INTERPRETER, fault);
    }
    for (Setup setup : setups) {
      beforeRun.accept(setup);
      Outcome outcome = Execution.run(source, setup);
      fault = outcome.faultAgainst(base.log());
      if (fault != null) {
        return new Fault(setup, fault);
      }
      latestCompiled = 1 - (double) outcome.interpreted() / base.interpreted();
    }
    return null;
  }

  /** The part of its instructions that ran compiled in the last run that passed. */
  double latestCompiled() {
    return latestCompiled;
  }

  @Override
  public void close() {
    if (reference != null) {
      reference.close();
    }
  }
}
