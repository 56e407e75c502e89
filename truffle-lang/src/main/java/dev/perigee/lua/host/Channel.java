package dev.perigee.lua.host;

import org.jspecify.annotations.Nullable;

/** An open file, pipe or terminal, without buffering. */
public interface Channel {
  /** Where a seek counts from; the ordinals are those of {@code lseek}. */
  enum Origin {
    START,
    CURRENT,
    END
  }

  /** Waits for at least one byte, and returns the count, which is 0 at the end. */
  default int read(byte[] target, int start, int length) throws HostException {
    throw new HostException(HostException.BAD_DESCRIPTOR);
  }

  /** Writes all the bytes. */
  default void write(byte[] source, int start, int length) throws HostException {
    throw new HostException(HostException.BAD_DESCRIPTOR);
  }

  /** Returns the new position. */
  default long seek(Origin origin, long offset) throws HostException {
    throw new HostException(HostException.ILLEGAL_SEEK);
  }

  default boolean isTerminal() {
    return false;
  }

  /** Closing a command's pipe waits for the command, and says how it ended. */
  default @Nullable Termination close() throws HostException {
    return null;
  }
}
