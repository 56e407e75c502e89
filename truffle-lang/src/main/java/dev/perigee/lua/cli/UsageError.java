package dev.perigee.lua.cli;

/** A command line that makes no sense. */
final class UsageError extends Exception {
  private static final long serialVersionUID = 1L;

  UsageError(String message) {
    super(message, null, false, false);
  }
}
