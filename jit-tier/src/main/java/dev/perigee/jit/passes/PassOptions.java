package dev.perigee.jit.passes;

import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.loops.Remarks;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * How one graph is optimized.
 *
 * @param speculate whether passes may add guards that no profile backs
 * @param verify whether to verify the graph before the first pass and after each
 * @param disabled the names of passes to skip
 * @param afterPass told the name of each pass that has run, to dump or to time it
 * @param remarks told what the loop passes did and declined
 */
public record PassOptions(
    boolean speculate,
    boolean verify,
    Set<String> disabled,
    @Nullable BiConsumer<String, Graph> afterPass,
    Remarks remarks) {
  public PassOptions(
      boolean speculate,
      boolean verify,
      Set<String> disabled,
      @Nullable BiConsumer<String, Graph> afterPass) {
    this(speculate, verify, disabled, afterPass, Remarks.NONE);
  }
}
