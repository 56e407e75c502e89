package dev.perigee.lua.cli;

import org.jspecify.annotations.Nullable;

/** Ctrl-C. The first during a call raises an error in it; any other ends the process. */
final class Interrupts implements Runnable {
  private static final int KILLED_BY_SIGINT = 128 + 2;

  private @Nullable Runnable listener;

  synchronized void listen(@Nullable Runnable once) {
    listener = once;
  }

  @Override
  public synchronized void run() {
    if (listener == null) {
      Runtime.getRuntime().halt(KILLED_BY_SIGINT);
    } else {
      listener.run();
      listener = null;
    }
  }
}
