package dev.perigee.lua.fuzz;

import dev.perigee.gc.heap.HeapOptions;
import dev.perigee.jit.tier.JitOptions;
import dev.perigee.jit.tier.JitOptions.Mode;
import dev.perigee.jit.tier.JitOptions.Stress;
import dev.perigee.lua.runtime.LuaOptions;
import java.util.Set;

/** The ways in which a program is run. */
enum Setup {
  /** What the others are compared with. */
  INTERPRETER(Mode.OFF, 0, 0, 0),
  INTERPRETER_GC(Mode.OFF, 0, 0, 197),
  EAGER(Mode.EAGER, 0, 0, 0),
  /** Compiles with settled profiles, as a long run does, but at a moment that repeats. */
  WARM(Mode.EAGER, 25, 0, 0),
  WARM_GC(Mode.EAGER, 12, 0, 13),
  WARM_GUARDS(Mode.EAGER, 18, 60, 0),
  WARM_GUARDS_GC(Mode.EAGER, 40, 300, 101),
  /** Races the compiler thread, so its failures may not repeat. */
  BACKGROUND(Mode.ON, 10, 0, 0),
  BACKGROUND_GC(Mode.ON, 10, 0, 31);

  private static final long HEAP_BYTES = 256 << 20;

  /** Verifying the heap costs far more than collecting it, so only rare collections do. */
  private static final int VERIFIED_INTERVAL = 90;

  private final Mode mode;
  private final Stress stress;
  private final int gcInterval;

  Setup(Mode mode, int threshold, int guardFailurePeriod, int gcInterval) {
    this.mode = mode;
    this.stress = new Stress(threshold, guardFailurePeriod);
    this.gcInterval = gcInterval;
  }

  boolean races() {
    return mode == Mode.ON;
  }

  /** The properties {@code fuzz.dump} and {@code fuzz.disable} help to find the pass at fault. */
  LuaOptions options() {
    Set<String> disabled = Set.of(System.getProperty("fuzz.disable", "").split(","));
    boolean dumps = Boolean.getBoolean("fuzz.dump");
    return new LuaOptions(
        new HeapOptions(HEAP_BYTES, gcInterval, gcInterval >= VERIFIED_INTERVAL),
        new JitOptions(mode, true, disabled, dumps ? System.out::println : null, stress));
  }
}
