package dev.perigee.gc.heap;

/**
 * When to collect and how large eden is. It counts bytes, never time, so a program collects at the
 * same points in every run.
 */
final class Policy {
  private static final long SHALLOW_STACK = 64 << 10;
  private static final long STACK_BYTES_PER_POLL = 128;
  private static final long MIN_EDEN = 512 << 10;

  /** Beside little live data, eden stops at the least growth of old data. */
  private static final long MAX_EDEN = 64 << 20;

  /**
   * A minor collection is costly if it copies more than this fraction of eden. Eden doubles once
   * such collections have copied its size in all, which is about what touching the new pages costs.
   */
  private static final int COSTLY = 32;

  /** Eden halves after {@link #PATIENCE} collections in a row copy less than this fraction. */
  private static final int CHEAP = 256;

  private static final int PATIENCE = 8;

  /** While collection is stopped, eden is emptied only once it holds this much. */
  private static final long STOPPED_EDEN = 1L << 30;

  /** At the default pause, the least that old data grows by between major collections. */
  private static final long MIN_GROWTH = 32 << 20;

  /**
   * Only a major collection clears weak entries and slots, so what they hold outlives minor ones.
   * While majors free this much of it, they come after little growth, from a small eden.
   */
  private static final long MUCH_WEAK_GARBAGE = 512 << 10;

  private static final long MIN_GROWTH_BESIDE_WEAK_GARBAGE = 2 << 20;

  /** How far past the bound a program may run, so that it can handle being told about it. */
  private static final long GRACE = 256 << 10;

  /**
   * With finalizers or weak containers about, a major collection comes after allocating a multiple
   * of the live data. The multiple doubles each time that a program could not tell.
   */
  private static final int MIN_IDLE_FACTOR = 16;

  private static final int MAX_IDLE_FACTOR = 256;
  private static final long MIN_LIVE = 256 << 10;

  private final long maxBytes;
  private final long maxEden;
  private long edenBytes;
  private long costlyWork;
  private int cheapInARow;
  private long minGrowth = MIN_GROWTH;
  private boolean hasExpectedWeakGarbage;
  private int pause = 200;
  private long liveBytes;
  private long vacatedBytes;
  private boolean automatic = true;
  private long allocatedSinceMajor;
  private int idleFactor = MIN_IDLE_FACTOR;

  Policy(long maxBytes) {
    this.maxBytes = maxBytes;
    maxEden = Math.clamp(Long.highestOneBit(maxBytes / 8), Pages.PAGE, MAX_EDEN);
    edenBytes = Math.min(MIN_EDEN, maxEden);
  }

  long edenBytes() {
    return edenBytes;
  }

  /** How much of a minor collection's survivors may stay young. */
  long survivorBytes() {
    return edenBytes / 2;
  }

  boolean isAutomatic() {
    return automatic;
  }

  void setAutomatic(boolean automatic) {
    this.automatic = automatic;
  }

  void setPause(int percent) {
    pause = percent;
  }

  boolean isPastGrace(long usedBytes) {
    return usedBytes - GRACE > maxBytes;
  }

  /** How much eden may hold before a minor collection is due, with this much used outside it. */
  long edenBudget(long otherBytes) {
    long room = Math.max(0, maxBytes + GRACE - otherBytes);
    return Math.min(automatic ? edenBytes : STOPPED_EDEN, Math.min(room, garbageShare(room)));
  }

  /** The size of old, large and external data together above which a major collection is due. */
  long oldLimit() {
    long share = garbageShare(maxBytes - liveBytes);
    long growth = pace() / 100 * Math.clamp(pause - 100L, 10, 1000);
    return liveBytes + (automatic ? Math.min(growth, share) : share);
  }

  /** Leaves out the room that dead weak entries have left, or their table would keep growing. */
  private long pace() {
    return Math.max(liveBytes - vacatedBytes, minGrowth);
  }

  /** Garbage counts against a large allocation, so it may fill only half of the room left. */
  private static long garbageShare(long room) {
    return Math.max(room / 2, GRACE / 2);
  }

  void afterMinor(long allocated, long work) {
    allocatedSinceMajor += allocated;
    cheapInARow = work < edenBytes / CHEAP ? cheapInARow + 1 : 0;
    costlyWork += work > edenBytes / COSTLY ? work : 0;
    if (costlyWork >= edenBytes) {
      boolean mayGrow = edenBytes < maxEden && edenBytes < pace();
      edenBytes *= mayGrow ? 2 : 1;
      costlyWork = 0;
    } else if (cheapInARow >= PATIENCE && edenBytes > MIN_EDEN) {
      edenBytes /= 2;
      cheapInARow = 0;
    }
  }

  void afterMajor(long live, boolean observable, long weakGarbage) {
    minGrowth =
        weakGarbage < MUCH_WEAK_GARBAGE
            ? Math.min(minGrowth * 4, MIN_GROWTH)
            : MIN_GROWTH_BESIDE_WEAK_GARBAGE;
    if (observable) {
      expectDeaths();
    } else if (isIdleMajorDue(live)) {
      idleFactor = Math.min(idleFactor * 2, MAX_IDLE_FACTOR);
    }
    liveBytes = live;
    vacatedBytes = weakGarbage;
    edenBytes = Math.min(edenBytes, 2 * Long.highestOneBit(pace()));
    allocatedSinceMajor = 0;
  }

  /** A finalizer or a weak container is new, so the program may be waiting for it. */
  void expectDeaths() {
    idleFactor = MIN_IDLE_FACTOR;
  }

  /** A weak table that has once grown large keeps collections rare, so the first comes early. */
  void expectWeakGarbage() {
    if (!hasExpectedWeakGarbage) {
      hasExpectedWeakGarbage = true;
      minGrowth = MIN_GROWTH_BESIDE_WEAK_GARBAGE;
    }
  }

  boolean isIdleMajorDue(long oldBytes) {
    return automatic && allocatedSinceMajor / idleFactor > Math.max(oldBytes, MIN_LIVE);
  }

  /**
   * Each collection scans the running stack, so at a fixed interval deep recursion would take
   * quadratic time. A deep stack stretches the interval until a poll pays for a few frames only.
   */
  static long stressInterval(int chosen, long stackDepth) {
    return Math.max(chosen, (stackDepth - SHALLOW_STACK) / STACK_BYTES_PER_POLL);
  }

  /** Under stress, the share of major collections falls as they get dearer. */
  boolean isStressMajorDue(long minorsSinceMajor, long oldBytes) {
    return minorsSinceMajor >= 7 + oldBytes / MIN_LIVE;
  }
}
