package dev.perigee.gc.heap;

/** The collections so far. */
public record HeapStatistics(Pauses minor, Pauses major) {
  /** The collections of one kind. */
  public record Pauses(long count, long totalNanos, long longestNanos) {
    Pauses plus(long nanos) {
      return new Pauses(count + 1, totalNanos + nanos, Math.max(longestNanos, nanos));
    }
  }
}
