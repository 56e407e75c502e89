package dev.perigee.lua.polyglot;

import dev.perigee.lua.host.HostException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;

/** Turns the failures and refusals of Java's I/O into a host's. */
final class Attempt {
  /** Gives a result. */
  interface Request<T> {
    T get() throws IOException;
  }

  /** Gives none. */
  interface Action {
    void run() throws IOException;
  }

  private Attempt() {}

  static <T> T get(Request<T> request) throws HostException {
    try {
      return request.get();
    } catch (SecurityException | AccessDeniedException | UnsupportedOperationException e) {
      throw new HostException(HostException.DENIED);
    } catch (NoSuchFileException e) {
      throw new HostException(HostException.NO_SUCH_FILE);
    } catch (IllegalArgumentException e) {
      throw new HostException(HostException.INVALID);
    } catch (IOException e) {
      throw new HostException(HostException.INPUT_OUTPUT);
    }
  }

  static void run(Action action) throws HostException {
    get(
        () -> {
          action.run();
          return action;
        });
  }
}
