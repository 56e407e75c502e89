package dev.perigee.gc.heap;

/** The heap is at its bound. It stays usable. */
public final class HeapExhausted extends RuntimeException {
  private static final long serialVersionUID = 1;

  public HeapExhausted() {
    super("not enough memory", null, false, false);
  }
}
