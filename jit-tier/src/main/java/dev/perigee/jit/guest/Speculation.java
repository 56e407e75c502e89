package dev.perigee.jit.guest;

import java.util.ArrayList;
import java.util.List;

/**
 * An assumption that compiled code relies on without checking, and that tells that code when it
 * fails. Only the interpreter may break one.
 */
public final class Speculation {
  private final List<Dependent> dependents = new ArrayList<>(0);
  private boolean holds = true;

  /** Code that is wrong once the speculation fails. */
  public interface Dependent {
    /** May call {@link #remove}. */
    void invalidate();
  }

  /** A constant in compiled code, which depends on this speculation if it is true. */
  public boolean holds() {
    return holds;
  }

  public void add(Dependent dependent) {
    dependents.add(dependent);
  }

  public void remove(Dependent dependent) {
    dependents.remove(dependent);
  }

  public void invalidate() {
    holds = false;
    while (!dependents.isEmpty()) {
      dependents.removeLast().invalidate();
    }
  }
}
