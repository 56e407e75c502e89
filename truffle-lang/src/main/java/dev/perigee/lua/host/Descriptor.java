package dev.perigee.lua.host;

import dev.perigee.gc.memory.Memory;
import dev.perigee.gc.memory.Region;
import org.jspecify.annotations.Nullable;

/** A file descriptor of this process. */
final class Descriptor implements Channel {
  private static final int WOULD_BLOCK = 11;
  private static final int BROKEN_PIPE = 32;

  /** What a shell reports for a C program that wrote to a closed pipe. */
  private static final int KILLED_BY_SIGPIPE = 128 + 13;

  private static final long POLLIN = 1;
  private static final long POLLOUT = 4;
  private static final long POLL_MILLISECONDS = 50;

  private final ProcessHost host;
  private final int number;
  private final long command;
  private final long scratch;

  /** Takes, as {@code command}, the {@code FILE} from {@code popen} that owns it, or 0. */
  Descriptor(ProcessHost host, int number, long command) {
    this.host = host;
    this.number = number;
    this.command = command;
    // Other threads write to standard error too, so it has a buffer to itself.
    scratch = host.scratch() + (number == 2 ? ProcessHost.SCRATCH : 0);
  }

  @Override
  public int read(byte[] target, int start, int length) throws HostException {
    if (number == 0 || command != 0) {
      await(POLLIN);
    }
    int count = (int) Libc.READ.checked(number, scratch, Math.min(length, ProcessHost.SCRATCH));
    Memory.read(scratch, target, start, count);
    return count;
  }

  @Override
  public synchronized void write(byte[] source, int start, int length) throws HostException {
    for (int done = 0; done < length; ) {
      int count = Math.min(length - done, ProcessHost.SCRATCH);
      Memory.write(scratch, source, start + done, count);
      try {
        done += (int) Libc.WRITE.checked(number, scratch, count);
      } catch (HostException e) {
        if (e.number() == BROKEN_PIPE) {
          throw new ProgramExit(KILLED_BY_SIGPIPE, false);
        } else if (e.number() != WOULD_BLOCK) {
          throw e;
        }
        await(POLLOUT);
      }
    }
  }

  /** The JVM restarts a system call that a signal interrupts, so a wait looks up now and then. */
  private void await(long event) throws HostException {
    Memory.storeLong(scratch, 0, event << Integer.SIZE | number, Region.CONTEXT);
    while (Libc.POLL.call(scratch, 1, POLL_MILLISECONDS) <= 0) {
      if (host.isInterrupted()) {
        throw new HostException(HostException.INTERRUPTED);
      }
    }
  }

  @Override
  public long seek(Origin origin, long offset) throws HostException {
    return Libc.LSEEK.checked(number, offset, origin.ordinal());
  }

  @Override
  public boolean isTerminal() {
    return Libc.ISATTY.call(number, 0, 0) == 1;
  }

  @Override
  public @Nullable Termination close() throws HostException {
    if (command != 0) {
      return ProcessHost.termination(Libc.PCLOSE.checkedOnce(command, 0, 0));
    } else if (Libc.CLOSE.call(number, 0, 0) != 0) {
      throw new HostException(HostException.INPUT_OUTPUT);
    }
    return null;
  }
}
