package dev.perigee.lua.host;

import org.jspecify.annotations.Nullable;

/** The world as one Lua state may see it. A host that withholds something fails the request. */
public interface Host {
  Channel standardInput();

  Channel standardOutput();

  Channel standardError();

  Channel open(String path, OpenMode mode) throws HostException;

  /** Makes an empty file with a fresh name, and returns the name. */
  String createTemporaryFile() throws HostException;

  /** Removes a file or an empty directory. */
  void remove(String path) throws HostException;

  void rename(String from, String to) throws HostException;

  @Nullable String environment(String name);

  boolean hasShell();

  /** Runs a shell command on the standard streams, and waits for it. */
  Termination execute(String command) throws HostException;

  /** Starts a shell command with a pipe to its input, or else from its output. */
  Channel pipe(String command, boolean toInput) throws HostException;

  /** The processor time that the program has used. */
  double processorSeconds();

  /** The local zone at a moment, or null if that is out of range. */
  @Nullable Zone zoneAt(long epochSecond);
}
