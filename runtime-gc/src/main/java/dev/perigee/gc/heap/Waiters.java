package dev.perigee.gc.heap;

import java.util.Arrays;

/**
 * What becomes live once some object does: a multimap from objects to longs. A header bit tells the
 * marker which objects to look up, so a chain of ephemerons or of peers takes linear time.
 */
final class Waiters {
  private static final int END = -1;

  private final LongList objects = new LongList();
  private final LongList payloads = new LongList();
  private final LongList links = new LongList();
  private int[] buckets = emptyBuckets(16);

  void add(long object, long payload) {
    Layout.setFlag(object, Layout.AWAITED);
    objects.add(object);
    payloads.add(payload);
    links.add(END);
    if (objects.size() <= buckets.length) {
      link(objects.size() - 1);
      return;
    }
    buckets = emptyBuckets(buckets.length * 4);
    for (int entry = 0; entry < objects.size(); entry++) {
      link(entry);
    }
  }

  /** Moves the payloads that wait for an object to {@code target}. */
  void take(long object, LongList target) {
    Layout.clearFlag(object, Layout.AWAITED);
    for (int entry = buckets[bucketOf(object)]; entry != END; entry = (int) links.get(entry)) {
      if (objects.get(entry) == object) {
        target.add(payloads.get(entry));
      }
    }
  }

  private void link(int entry) {
    int bucket = bucketOf(objects.get(entry));
    links.set(entry, buckets[bucket]);
    buckets[bucket] = entry;
  }

  private int bucketOf(long object) {
    return (int) (object * 0x9E37_79B9_7F4A_7C15L >>> 33) & buckets.length - 1;
  }

  private static int[] emptyBuckets(int count) {
    int[] buckets = new int[count];
    Arrays.fill(buckets, END);
    return buckets;
  }
}
