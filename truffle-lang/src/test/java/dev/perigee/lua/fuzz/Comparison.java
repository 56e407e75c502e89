package dev.perigee.lua.fuzz;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Holds the interpreter to the reference, if there is one, and other setups to the interpreter. */
final class Comparison implements AutoCloseable {
  private final @Nullable ReferenceLua reference = ReferenceLua.find();
  private final Map<Setup, Share> shares = new TreeMap<>();
  private final Consumer<Setup> beforeRun;

  record Fault(Setup setup, String description) {
    String kind() {
      return description.lines().findFirst().orElseThrow();
    }
  }

  /** The sum, over programs, of the part of each that ran compiled, and the latest part. */
  private record Share(double sum, int programs, double latest) {
    Share plus(Share other) {
      return new Share(sum + other.sum, programs + other.programs, other.latest);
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
      double compiled = 1 - (double) outcome.interpreted() / base.interpreted();
      shares.merge(setup, new Share(compiled, 1, compiled), Share::plus);
    }
    return null;
  }

  /** The part of a program's instructions that ran compiled, as a mean over programs. */
  double meanCompiled(Setup setup) {
    Share share = shares.get(setup);
    return share == null ? 0 : share.sum() / share.programs();
  }

  /** The same for the last program that passed in this setup. */
  double latestCompiled(Setup setup) {
    return shares.get(setup).latest();
  }

  @Override
  public void close() {
    if (reference != null) {
      reference.close();
    }
  }
}
