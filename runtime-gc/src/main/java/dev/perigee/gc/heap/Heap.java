package dev.perigee.gc.heap;

import dev.perigee.gc.memory.Header;
import dev.perigee.gc.memory.Vm;
import dev.perigee.gc.memory.Word;
import dev.perigee.gc.stack.GuestStack;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * One context's heap, used by one thread at a time. Objects move only in {@link #poll}, {@link
 * #collectYoung} and {@link #collectFully}.
 */
public final class Heap implements AutoCloseable {
  /** Replaces a key that died: the token with the highest payload. */
  public static final long DEAD_KEY = 0xFFFF_FFFF_FFFCL;

  private static final Registry OPEN_HEAPS = new Registry();

  /** About what a weak entry holds: its place in the table, and a small object. */
  private static final int WEAK_ENTRY_BYTES = 128;

  private final HeapOptions options;
  private final Spaces spaces;
  private final long vm;
  private final Roots roots;
  private final Policy policy;
  private final StackPool stacks;
  private final int index;

  /** Made by the first collection, which a short program never reaches. */
  private @Nullable Collector collector;

  private long externalBytes;
  private long edenLimit;
  private boolean oldLimitPassed;
  private boolean allocationRefused;
  private boolean hasWeakContainers;
  private boolean closed;
  private int pollsSinceStress;
  private long minorsSinceMajor;
  private long epoch;
  private HeapStatistics.Pauses minorPauses = new HeapStatistics.Pauses(0, 0, 0);
  private HeapStatistics.Pauses majorPauses = minorPauses;

  public Heap(HeapOptions options, HeapClient client) {
    this.options = options;
    spaces = new Spaces(options);
    vm = spaces.vm;
    roots = new Roots(client, new Slots(vm), new Peers(vm), new Finalizers(vm));
    policy = new Policy(options.maxBytes());
    stacks = new StackPool(this, spaces.stacks);
    index = OPEN_HEAPS.add(this);
    Vm.set(vm, Vm.HEAP_INDEX, index);
    setLimits();
    arm();
  }

  /** The open heap that has this context block. */
  public static Heap of(long vm) {
    return OPEN_HEAPS.get((int) Vm.get(vm, Vm.HEAP_INDEX));
  }

  /** Takes any word. */
  public static boolean isYoung(long vm, long word) {
    return word >= vm && Word.isReference(word);
  }

  public static long sizeOf(long object) {
    return Layout.sizeOf(object);
  }

  public long vm() {
    return vm;
  }

  public HeapClient client() {
    return roots.client();
  }

  public Slots slots() {
    return roots.slots();
  }

  /** The bytes of all objects not yet collected, of stacks, and of what is external. */
  public long usedBytes() {
    return oldBytes() + spaces.survivors.used() + spaces.edenUsed();
  }

  private long oldBytes() {
    return spaces.old.used() + spaces.large.used() + externalBytes;
  }

  /** Changes whenever objects may have moved. */
  public long epoch() {
    return epoch;
  }

  public HeapStatistics statistics() {
    return new HeapStatistics(minorPauses, majorPauses);
  }

  /**
   * Zero-filled memory for an object that is old from the start, so its values need the write
   * barrier. The caller writes the header before the next poll.
   *
   * @throws HeapExhausted if it does not fit beside {@link #usedBytes}. That includes garbage, so a
   *     caller that can let objects move may collect fully and try again.
   */
  public long allocateLarge(long bytes) {
    if (bytes < Header.BODY) {
      throw new IllegalArgumentException("no object has " + bytes + " bytes");
    }
    requireRoom(bytes, true);
    long object = spaces.large.allocate(Pages.alignUp(bytes, Long.BYTES));
    checkOldLimit();
    return object;
  }

  /**
   * A stack that counts in {@link #usedBytes} until it is freed. Only large ones can be refused.
   */
  public GuestStack newStack(int bytes) {
    return new GuestStack(stacks, bytes);
  }

  /** The same for a table that a collection must be able to rebuild, so it is never refused. */
  public GuestStack newTable(int bytes) {
    return new GuestStack(stacks, bytes, false);
  }

  /** Accounts for memory held elsewhere on behalf of the heap's objects. */
  public void addExternalBytes(long delta) {
    externalBytes += delta;
    if (delta > 0) {
      checkOldLimit();
    }
  }

  /** Whether this much more fits beside {@link #usedBytes}. */
  public boolean hasRoom(long bytes) {
    return bytes <= options.maxBytes() - usedBytes();
  }

  void requireRoom(long bytes, boolean isObject) {
    if (!hasRoom(bytes)) {
      if (bytes <= options.maxBytes()) {
        allocationRefused = true;
        Vm.requestSafepoint(vm);
      }
      throw new HeapExhausted(isObject && bytes <= options.maxBytes() ? bytes : 0);
    }
  }

  /** After old data grew: a collection may be due, or less room be left for eden. */
  private void checkOldLimit() {
    oldLimitPassed |= oldBytes() > policy.oldLimit() || policy.isPastGrace(usedBytes());
    long limit = computeEdenLimit();
    if (oldLimitPassed || limit < edenLimit) {
      edenLimit = limit;
      Vm.requestSafepoint(vm);
    }
  }

  /** Ties a peer to an object for as long as that lives, and returns the peer's index. */
  public int attach(long object, Peer peer) {
    return roots.peers().attach(object, peer);
  }

  public Peer peer(int index) {
    return roots.peers().get(index);
  }

  /** Has major collections ask {@link HeapClient#describeWeak} about this object. */
  public void registerWeak(long object) {
    Layout.setFlag(object, Layout.WEAK);
    expectWeak();
    policy.expectWeakGarbage();
  }

  /** Sees that a major collection comes in time, for objects that may have become weak. */
  public void expectWeak() {
    hasWeakContainers = true;
    policy.expectDeaths();
  }

  /** Has the object queued when it dies. Does nothing if it is registered or queued already. */
  public void registerFinalizer(long object) {
    roots.finalizers().register(object);
    policy.expectDeaths();
  }

  public boolean hasPendingFinalizers() {
    return roots.finalizers().hasPending();
  }

  /** Takes a resurrected object off the queue, or returns {@link Word#NONE}. */
  public long nextToFinalize() {
    return roots.finalizers().next();
  }

  /** Queues every registered object, dead or not. */
  public void finalizeAll() {
    roots.finalizers().queueAll();
  }

  public boolean isAutomatic() {
    return policy.isAutomatic();
  }

  /** While this is off, polls collect only to stay in bounds, and clear and finalize nothing. */
  public void setAutomatic(boolean automatic) {
    policy.setAutomatic(automatic);
    setLimits();
    Vm.requestSafepoint(vm);
  }

  /** Old data may grow to this percentage of the live data before the next major collection. */
  public void setPause(int percent) {
    policy.setPause(percent);
  }

  /**
   * Collects if that is due, and re-arms {@link Vm#POLL_LIMIT}. Nothing else here withdraws a
   * request for a safepoint, so a client that checks its own flags after each poll misses none.
   *
   * @throws HeapExhausted if the heap is over its bound even after a full collection
   */
  public Collected poll() {
    return poll(0);
  }

  /** The same for a client whose running stack is so many bytes deep, which paces stress. */
  public Collected poll(long stackDepth) {
    try {
      return collectIfDue(stackDepth);
    } finally {
      arm();
    }
  }

  private Collected collectIfDue(long stackDepth) {
    boolean stress =
        options.stressed()
            && isAutomatic()
            && ++pollsSinceStress >= Policy.stressInterval(options.stressInterval(), stackDepth);
    if (stress) {
      pollsSinceStress = 0;
    } else if (!isMinorDue()) {
      return Collected.NOTHING;
    }
    minor();
    if (!isMajorDue() && !(stress && policy.isStressMajorDue(minorsSinceMajor, oldBytes()))) {
      return Collected.MINOR;
    }
    major(isAutomatic());
    if (usedBytes() > options.maxBytes()) {
      throw new HeapExhausted();
    }
    return Collected.MAJOR;
  }

  /** Pressure on old space also starts with a minor collection: dead peers may relieve it. */
  private boolean isMinorDue() {
    return Vm.get(vm, Vm.ALLOCATION_TOP) > edenLimit
        || Vm.get(vm, Vm.REMEMBERED_TOP) > Vm.get(vm, Vm.REMEMBERED_LIMIT)
        || oldLimitPassed
        || allocationRefused;
  }

  private boolean isMajorDue() {
    if (allocationRefused || usedBytes() > options.maxBytes()) {
      return true;
    }
    boolean observable = hasWeakContainers || roots.finalizers().hasRegistered();
    return oldBytes() > policy.oldLimit() || observable && policy.isIdleMajorDue(oldBytes());
  }

  /** Runs a minor collection, and asks for a safepoint in case more is due. */
  public void collectYoung() {
    minor();
    checkOldLimit();
    Vm.requestSafepoint(vm);
  }

  /** Runs a major collection, even while stopped, and asks for a safepoint. */
  public void collectFully() {
    major(true);
    Vm.requestSafepoint(vm);
  }

  private void minor() {
    long start = System.nanoTime();
    long allocated = spaces.edenUsed();
    long work = collector().minor(policy.survivorBytes(), policy.edenBytes());
    epoch++;
    minorsSinceMajor++;
    policy.afterMinor(allocated, work);
    roots.peers().releaseDead();
    oldLimitPassed = false;
    setLimits();
    minorPauses = minorPauses.plus(System.nanoTime() - start);
  }

  private void major(boolean clearsWeak) {
    long start = System.nanoTime();
    Compactor.Outcome outcome = collector().major(clearsWeak, policy.edenBytes());
    epoch++;
    minorsSinceMajor = 0;
    hasWeakContainers = outcome.metWeak();
    roots.peers().releaseDead();
    long heldExternally = externalBytes;
    roots.slots().buryDead();
    long weakGarbage = outcome.removedEntries() * WEAK_ENTRY_BYTES + heldExternally - externalBytes;
    policy.afterMajor(oldBytes(), outcome.observable(), weakGarbage);
    long spareBytes = policy.oldLimit() - oldBytes() + policy.edenBytes();
    spaces.old.shrinkTo(spaces.old.top, spareBytes);
    spaces.large.trim(spareBytes);
    oldLimitPassed = false;
    allocationRefused = false;
    setLimits();
    majorPauses = majorPauses.plus(System.nanoTime() - start);
  }

  private Collector collector() {
    if (collector == null) {
      collector = new Collector(spaces, roots, options);
    }
    return collector;
  }

  private long computeEdenLimit() {
    return spaces.edenBottom + policy.edenBudget(oldBytes() + spaces.survivors.used());
  }

  private void setLimits() {
    edenLimit = computeEdenLimit();
    Vm.set(vm, Vm.REMEMBERED_LIMIT, spaces.remembered.top + policy.edenBytes());
  }

  private void arm() {
    Vm.set(vm, Vm.POLL_LIMIT, options.stressed() ? 0 : edenLimit);
    // Another thread sets its flag and then asks for a safepoint; ours must not read that too
    // early.
    VarHandle.fullFence();
  }

  boolean isClosed() {
    return closed;
  }

  /** Releases every peer and frees all memory, stacks included. Runs no finalizer. */
  @Override
  public void close() {
    if (closed) {
      return;
    }
    closed = true;
    try {
      roots.peers().releaseAll();
    } finally {
      OPEN_HEAPS.remove(index);
      spaces.unreserve();
    }
  }
}
