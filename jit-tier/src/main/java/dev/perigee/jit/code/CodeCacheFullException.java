package dev.perigee.jit.code;

/** There is no room for more machine code until some is released. */
public final class CodeCacheFullException extends RuntimeException {
  private static final long serialVersionUID = 1;

  CodeCacheFullException(int wanted, int capacity) {
    super("the code cache of " + capacity + " bytes has no room for " + wanted + " more");
  }
}
