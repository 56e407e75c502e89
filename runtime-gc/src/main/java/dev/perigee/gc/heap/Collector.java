package dev.perigee.gc.heap;

/** The two kinds of collection, each between two checks of the heap. */
final class Collector {
  private final Verifier verifier;
  private final Scavenger scavenger;
  private final Compactor compactor;

  Collector(Spaces spaces, Roots roots, HeapOptions options) {
    verifier = new Verifier(spaces, roots, options.verify());
    scavenger = new Scavenger(spaces, roots, verifier, options.stressed());
    compactor = new Compactor(spaces, roots, verifier);
    spaces.preferHugePages();
  }

  /** See {@link Scavenger#collect}. */
  long minor(long survivorBytes, long spareBytes) {
    verifier.verify("before a collection");
    long work = scavenger.collect(survivorBytes, spareBytes);
    verifier.verify("after emptying eden");
    return work;
  }

  /** Promotes all that is young, then collects the rest; see {@link Compactor#collect}. */
  Compactor.Outcome major(boolean clearsWeak, long spareBytes) {
    minor(0, spareBytes);
    Compactor.Outcome outcome = compactor.collect(clearsWeak);
    verifier.verify("after compaction");
    return outcome;
  }
}
