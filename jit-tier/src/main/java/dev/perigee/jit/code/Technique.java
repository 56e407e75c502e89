package dev.perigee.jit.code;

import java.util.Locale;
import java.util.Set;

/** The parts of a back end that can be switched off, named as passes are. */
public enum Technique {
  /** Values with one use fold into their user's tree. */
  TREE_FOLDING,
  /** The rewrites that suit every processor. */
  TREE_SIMPLIFICATION,
  CONSTANT_DIVISION,
  /** Indexed addresses, and other shapes that take one instruction. */
  ADDRESS_MODES,
  /** Blocks that only jump are skipped, and the rest are chained by weight. */
  BLOCK_LAYOUT,
  /** Without it, vectors have at most four lanes. */
  AVX512,
  /** Without it, vectors have two lanes. */
  AVX2;

  private final String label = name().toLowerCase(Locale.ROOT).replace('_', '-');

  public String label() {
    return label;
  }

  public boolean isOn(Set<String> disabled) {
    return !disabled.contains(label);
  }
}
