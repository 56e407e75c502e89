package dev.perigee.lua.fuzz;

import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** Acts unless closed in time. It counts ticks, so a suspended process does not time out. */
final class Watchdog implements AutoCloseable {
  private static final int SECONDS = 60;

  private final Runnable alarm;
  private final Future<?> ticker;
  private int ticks;

  Watchdog(Runnable alarm) {
    this.alarm = alarm;
    ticker = ForkJoinPool.commonPool().scheduleWithFixedDelay(this::tick, 1, 1, TimeUnit.SECONDS);
  }

  private void tick() {
    if (++ticks == SECONDS) {
      alarm.run();
    }
  }

  @Override
  public void close() {
    ticker.cancel(false);
  }
}
