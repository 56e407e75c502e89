package dev.perigee.lua.polyglot;

import com.oracle.truffle.api.TruffleSafepoint;
import com.oracle.truffle.api.nodes.RootNode;
import dev.perigee.lua.runtime.Safepoints;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Lets Truffle interrupt and cancel Lua. Truffle only sets a flag in Java, which machine code never
 * reads, so a timer stops the program now and then to look. Each look sets the timer for the next
 * one, so an idle context costs nothing, and neither does a call.
 */
final class Heartbeat implements Runnable {
  private static final long PERIOD_MILLIS = 10;

  /** Not the common pool, which the very scripts that are to be stopped may fill. */
  private static final ScheduledThreadPoolExecutor TIMER = newTimer();

  private final RootNode location = RootNode.createConstantNode(true);
  private final Runnable request;

  Heartbeat(Safepoints safepoints) {
    request = () -> safepoints.submitCheck(this);
    request.run();
  }

  private static ScheduledThreadPoolExecutor newTimer() {
    ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1, Heartbeat::newThread);
    timer.setKeepAliveTime(1, TimeUnit.SECONDS);
    timer.allowCoreThreadTimeOut(true);
    return timer;
  }

  private static Thread newThread(Runnable work) {
    Thread thread = new Thread(null, work, "perigee-heartbeat", 0, false);
    thread.setDaemon(true);
    return thread;
  }

  /** Throws if the context is being interrupted or cancelled. */
  void poll() {
    TruffleSafepoint.poll(location);
  }

  @Override
  public void run() {
    TIMER.schedule(request, PERIOD_MILLIS, TimeUnit.MILLISECONDS);
    if (Thread.currentThread().isVirtual()) {
      // Nothing else takes a busy virtual thread off its carrier, where its canceller may wait.
      Thread.yield();
    }
    poll();
  }
}
