package dev.perigee.jit.tier;

import dev.perigee.gc.memory.Vm;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs a context's compilations in the background, hottest first. While many functions wait, it
 * makes drafts with little inlining and few passes, and improves on those only when none does. The
 * thread ends when idle.
 */
final class CompilerThread implements Runnable {
  private static final long IDLE_MILLIS = 2000;
  private static final long STACK_BYTES = 16 << 20;

  private static final int BACKLOG = 4;

  private final long vm;
  private final List<Compilation> waiting = new ArrayList<>();
  private final ArrayDeque<Compilation> finished = new ArrayDeque<>();
  private boolean running;
  private boolean closed;

  CompilerThread(long vm) {
    this.vm = vm;
  }

  synchronized void submit(Compilation compilation) {
    waiting.add(compilation);
    if (!running) {
      running = true;
      Thread thread = new Thread(null, this, "perigee-compiler", STACK_BYTES);
      thread.setDaemon(true);
      thread.start();
    }
    notifyAll();
  }

  synchronized @Nullable Compilation takeFinished() {
    return finished.poll();
  }

  /** After this the context's memory is never touched. */
  synchronized void close() {
    closed = true;
    waiting.clear();
    while (!finished.isEmpty()) {
      discard(finished.poll());
    }
    notifyAll();
  }

  @Override
  public void run() {
    for (Compilation next = takeHottest(); next != null; next = takeHottest()) {
      next.run();
      finish(next);
    }
  }

  private synchronized @Nullable Compilation takeHottest() {
    try {
      if (waiting.isEmpty() && !closed) {
        wait(IDLE_MILLIS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    Compilation hottest = null;
    int urgent = 0;
    for (Compilation candidate : List.copyOf(waiting)) {
      if (candidate.predecessor != null && !candidate.predecessor.isValid()) {
        waiting.remove(candidate);
        continue;
      }
      if (hottest == null || priority(candidate) > priority(hottest)) {
        hottest = candidate;
      }
      urgent += priority(candidate) >= 0 ? 1 : 0;
    }
    waiting.remove(hottest);
    running = hottest != null;
    if (hottest != null) {
      hottest.hurried = urgent > BACKLOG;
    }
    return hottest;
  }

  /** Drafts that work well are improved last, in the order in which they were made. */
  private static long priority(Compilation compilation) {
    CompiledCode running = compilation.predecessor;
    if (running == null) {
      return compilation.state.heat;
    }
    return running.failsOften() ? running.failures * CodeState.HEAT_PER_FAILURE : -1;
  }

  private synchronized void finish(Compilation compilation) {
    if (closed) {
      discard(compilation);
    } else {
      finished.add(compilation);
      Vm.requestSafepoint(vm);
    }
  }

  private static void discard(Compilation compilation) {
    if (compilation.code != null) {
      compilation.code.release();
    }
  }
}
