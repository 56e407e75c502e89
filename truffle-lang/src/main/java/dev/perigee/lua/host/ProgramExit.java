package dev.perigee.lua.host;

/** Ends the program. No Lua code can catch it; whoever started the program does. */
public final class ProgramExit extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final int status;
  private final boolean closesState;

  public ProgramExit(int status, boolean closesState) {
    super(null, null, false, false);
    this.status = status;
    this.closesState = closesState;
  }

  public int status() {
    return status;
  }

  /** Whether pending to-be-closed variables and finalizers are still to run. */
  public boolean closesState() {
    return closesState;
  }
}
