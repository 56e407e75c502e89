package dev.perigee.jmh;

import dev.perigee.jit.tier.JitOptions;
import java.util.List;

/** A part of the compiler, the switches that turn it off, and a program that it should help. */
public enum Technique {
  SCALAR_EVOLUTION(
      "Scalar evolution",
      Program.ARRAYS,
      "counter-merging",
      "bounds-checks",
      "carried-loads",
      "loop-polls",
      "vectorization",
      "unrolling",
      "strength-reduction",
      "counting-down"),
  VECTORIZATION("Vectorization", Program.VECTORS, "vectorization"),
  /** Code is wrong without its bases, so this does without the pointers that need them. */
  STATEPOINT_BASES("Statepoint bases", Program.POINTERS, "strength-reduction"),
  STATICS("Statics", Program.CONSTANTS, JitOptions.STATICS),
  MACHINE_TREES(
      "Machine trees", Program.DIGITS, "tree-simplification", "constant-division", "address-modes"),
  USE_COUNTS("Use counts", Program.SCANNER, "tree-folding", "block-layout");

  final String label;
  final Program program;
  final List<String> switches;

  Technique(String label, Program program, String... switches) {
    this.label = label;
    this.program = program;
    this.switches = List.of(switches);
  }
}
