package dev.perigee.lua.host;

/** A request that the host failed or refused, with its number and text as on Linux. */
public final class HostException extends Exception {
  public static final int NO_SUCH_FILE = 2;
  public static final int INTERRUPTED = 4;
  public static final int INPUT_OUTPUT = 5;
  public static final int BAD_DESCRIPTOR = 9;
  public static final int DENIED = 13;
  public static final int INVALID = 22;
  public static final int TOO_MANY_FILES = 24;
  public static final int ILLEGAL_SEEK = 29;

  private static final long serialVersionUID = 1L;

  private final int number;

  public HostException(int number) {
    super(null, null, false, false);
    this.number = number;
  }

  public int number() {
    return number;
  }

  @Override
  public String getMessage() {
    return Libc.text(Libc.STRERROR.call(number, 0, 0));
  }
}
