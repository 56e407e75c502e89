package dev.perigee.lua.inspect;

/** Nanoseconds of processor time, by activity. */
final class Times {
  private final long[] nanos = new long[Activity.values().length];
  private long total;

  void add(Activity activity, long amount) {
    nanos[activity.ordinal()] += amount;
    total += amount;
  }

  long of(Activity activity) {
    return nanos[activity.ordinal()];
  }

  long percentInterpreted() {
    return Math.round(100.0 * of(Activity.INTERPRETED) / total);
  }

  long total() {
    return total;
  }
}
