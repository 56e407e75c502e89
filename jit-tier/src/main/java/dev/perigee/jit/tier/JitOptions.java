package dev.perigee.jit.tier;

import dev.perigee.jit.eval.PartialEvaluator;
import dev.perigee.jit.passes.Pipeline;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * How a context compiles.
 *
 * @param strict verifies the IR after every pass and the register allocation, and throws a compiler
 *     failure at the program
 * @param dump receives the IR, the assembly and the maps of each compilation
 */
public record JitOptions(
    Mode mode,
    boolean strict,
    Set<String> disabledPasses,
    @Nullable Consumer<String> dump,
    Stress stress) {

  /** Names the language's templates of constant objects, which serve both tiers, as a pass. */
  public static final String STATICS = "statics";

  /** When functions are compiled. */
  public enum Mode {
    OFF,
    /** When hot, on a background thread. */
    ON,
    /** After the least profiling that works, while the program waits. */
    EAGER
  }

  /**
   * What tests change to reach rare paths often. Zero leaves a setting as usual.
   *
   * @param threshold how many calls and back edges make a function hot
   * @param guardFailurePeriod adds guards that fail for no reason, once in so many times
   */
  public record Stress(int threshold, int guardFailurePeriod) {
    public static final Stress NONE = new Stress(0, 0);
  }

  public JitOptions(
      Mode mode, boolean strict, Set<String> disabledPasses, @Nullable Consumer<String> dump) {
    this(mode, strict, disabledPasses, dump, Stress.NONE);
  }

  /** What {@link #disabledPasses} may name. */
  public static List<String> passNames() {
    List<String> names = new ArrayList<>(Pipeline.passNames());
    names.add(STATICS);
    names.add(PartialEvaluator.INLINING);
    names.add(PartialEvaluator.TRIVIAL_INLINING);
    return names;
  }

  public static JitOptions of(Mode mode) {
    return new JitOptions(mode, false, Set.of(), null);
  }
}
