package dev.perigee.lua.runtime;

import dev.perigee.gc.heap.Heap;
import dev.perigee.gc.memory.Vm;

/**
 * Brings on a full collection when there has been none of any kind for a while. A loop may allocate
 * only to wait for a finalizer or for a weak entry to go, and compiled code may have removed those
 * allocations. The timer's thread starts only when a program sets such a metatable.
 */
final class IdleTimer implements Runnable {
  private static final long MIN_DELAY_MILLIS = 100;
  private static final long MAX_DELAY_MILLIS = 6400;

  /** Waiting this long keeps the collections to a few percent of the time. */
  private static final long HEAP_BYTES_PER_MILLI = 16 << 10;

  private final Heap heap;
  private volatile boolean expired;
  private volatile long delayMillis;
  private boolean closed;
  private long epochAtLastExpiry;

  IdleTimer(Heap heap) {
    this.heap = heap;
  }

  /** The program may start to wait, so the delay starts again from its least. */
  void restart() {
    long least = leastDelay();
    if (delayMillis == 0) {
      delayMillis = least;
      epochAtLastExpiry = heap.epoch();
      Thread thread = new Thread(this, "perigee-idle-timer");
      thread.setDaemon(true);
      thread.start();
    } else if (delayMillis >= least * 2) {
      synchronized (this) {
        delayMillis = least;
        notifyAll();
      }
    }
  }

  /** At a poll: whether a whole delay has passed with no collection. */
  boolean takeDue() {
    if (!expired) {
      return false;
    }
    expired = false;
    boolean idle = heap.epoch() == epochAtLastExpiry;
    epochAtLastExpiry = heap.epoch();
    delayMillis = Math.max(leastDelay(), Math.min(delayMillis * 2, MAX_DELAY_MILLIS));
    return idle && heap.isAutomatic();
  }

  private long leastDelay() {
    return Math.max(MIN_DELAY_MILLIS, heap.usedBytes() / HEAP_BYTES_PER_MILLI);
  }

  @Override
  public synchronized void run() {
    try {
      while (!closed) {
        long delay = delayMillis;
        wait(delay);
        boolean restarted = delayMillis < delay;
        if (!closed && !restarted) {
          expired = true;
          Vm.requestSafepoint(heap.vm());
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** After this, the thread no longer touches the context's memory. */
  synchronized void close() {
    closed = true;
    notifyAll();
  }
}
