package dev.perigee.gc.memory;

/**
 * An alias class: a store can change only what loads of the same region read.
 *
 * @param id the region's bit in a set of regions; a language numbers its own from {@link
 *     #FIRST_LANGUAGE_ID} to 63
 * @param immutable written once, straight after allocation, and never again
 * @param part divides a region: accesses with different non-zero parts never overlap
 */
public record Region(String name, int id, boolean immutable, int part) {
  /** Whatever an object keeps from its allocation on. */
  public static final Region FIXED = new Region("fixed", 0, true, 0);

  /** The fields of the context block. */
  public static final Region CONTEXT = mutable("context", 1);

  /** The transfer area and its count. */
  public static final Region TRANSFER = mutable("transfer", 2);

  /** Guest stacks, and all that only Java touches. */
  public static final Region RAW = mutable("raw", 3);

  public static final int FIRST_LANGUAGE_ID = 4;

  public static Region mutable(String name, int id) {
    return new Region(name, id, false, 0);
  }

  public Region withPart(int newPart) {
    return new Region(name, id, immutable, newPart);
  }

  /** This region's bit in a set of regions. */
  public long mask() {
    return 1L << id;
  }

  public boolean overlaps(Region other) {
    return id == other.id && (part == other.part || part == 0 || other.part == 0);
  }
}
