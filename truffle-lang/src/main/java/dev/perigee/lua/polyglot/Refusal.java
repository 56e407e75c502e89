package dev.perigee.lua.polyglot;

/** A use of a host value that cannot work; Lua gets the message as an error. */
final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1L;

  Refusal(String message) {
    super(message, null, false, false);
  }
}
