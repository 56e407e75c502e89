package dev.perigee.gc.heap;

/**
 * When to collect and how large eden is. It counts bytes, never time, so a program collects at the
 * same points in every run.
 */
final class Policy {
  private static final long MIN_EDEN = 512 << 10;
  private static final long MAX_EDEN = 64 << 20;

  /** Eden doubles when a minor collection copies more than this fraction of it. */
  private static final int COSTLY = 32;

  /** Eden halves after {@link #PATIENCE} collections in a row copy less than this fraction. */
  private static final int CHEAP = 256;

  private static final int PATIENCE = 8;

  /** At the default pause, the least that old data grows by between major collections. */
  private static final long MIN_GROWTH = 16 << 20;

  /** How far past the bound a program may run, so that it can handle being told about it. */
  private static final long GRACE = 256 << 10;

  /**
   * With finalizers or weak containers about, a major collection comes after allocating a multiple
   * of the live data. The multiple doubles each time that a program could not tell.
   */
  private static final int MIN_IDLE_FACTOR = 16;

  private static final int MAX_IDLE_FACTOR = 1024;
  private static final long MIN_LIVE = 256 << 10;

  private final long maxBytes;
  private final long maxEden;
  private long edenBytes;
  private int cheapInARow;
  private int pause = 200;
  private long liveBytes;
  private long oldLimit;
  private long allocatedSinceMajor;
  private int idleFactor = MIN_IDLE_FACTOR;

  Policy(long maxBytes) {
    this.maxBytes = maxBytes;
    maxEden = Math.clamp(Long.highestOneBit(maxBytes / 8), Pages.PAGE, MAX_EDEN);
    edenBytes = Math.min(MIN_EDEN, maxEden);
    setPause(pause);
  }

  long edenBytes() {
    return edenBytes;
  }

  /** How much of a minor collection's survivors may stay young. */
  long survivorBytes() {
    return edenBytes / 2;
  }

  /** How much may be allocated before the bound must be checked. */
  long roomAbove(long usedBytes) {
    return Math.max(0, maxBytes + GRACE - usedBytes);
  }

  /** The size of old, large and external data together above which a major collection is due. */
  long oldLimit() {
    return oldLimit;
  }

  void setPause(int percent) {
    pause = percent;
    long growth = Math.max(liveBytes, MIN_GROWTH) / 100 * Math.clamp(percent - 100L, 10, 1000);
    // Garbage counts against a large allocation, so it may fill only half of what is left.
    oldLimit = liveBytes + Math.max(Math.min(growth, (maxBytes - liveBytes) / 2), GRACE / 4);
  }

  void afterMinor(long allocated, long work) {
    allocatedSinceMajor += allocated;
    cheapInARow = work < edenBytes / CHEAP ? cheapInARow + 1 : 0;
    if (work > edenBytes / COSTLY) {
      edenBytes = Math.min(edenBytes * 2, maxEden);
    } else if (cheapInARow >= PATIENCE && edenBytes > MIN_EDEN) {
      edenBytes /= 2;
      cheapInARow = 0;
    }
  }

  void afterMajor(long live, boolean observable) {
    liveBytes = live;
    allocatedSinceMajor = 0;
    idleFactor = observable ? MIN_IDLE_FACTOR : Math.min(idleFactor * 2, MAX_IDLE_FACTOR);
    setPause(pause);
  }

  /** A finalizer or a weak container is new, so the program may be waiting for it. */
  void expectDeaths() {
    idleFactor = MIN_IDLE_FACTOR;
  }

  boolean isIdleMajorDue(long oldBytes) {
    return allocatedSinceMajor / idleFactor > Math.max(oldBytes, MIN_LIVE);
  }

  /** Under stress, the share of major collections falls as they get dearer. */
  boolean isStressMajorDue(long minorsSinceMajor, long oldBytes) {
    return minorsSinceMajor >= 7 + oldBytes / MIN_LIVE;
  }
}
