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

  long total() {
    return total;
  }
}
