package dev.perigee.jit.tier;

import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * How a context compiles.
 *
 * @param strict verifies the IR after every pass, and throws a compiler failure at the program
 * @param dump receives the IR, the assembly and the maps of each compilation
 */
public record JitOptions(
    Mode mode, boolean strict, Set<String> disabledPasses, @Nullable Consumer<String> dump) {

  /** When functions are compiled. */
  public enum Mode {
    OFF,
    /** When hot, on a background thread. */
    ON,
    /** After the least profiling that works, while the program waits. */
    EAGER
  }

  public static JitOptions of(Mode mode) {
    return new JitOptions(mode, false, Set.of(), null);
  }
}
