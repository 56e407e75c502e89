package dev.perigee.lua.lib.io;

import dev.perigee.gc.heap.Peer;
import dev.perigee.gc.memory.Header;
import dev.perigee.gc.memory.Memory;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.host.Channel;
import dev.perigee.lua.host.HostException;
import dev.perigee.lua.host.OpenMode;
import dev.perigee.lua.host.ProgramExit;
import dev.perigee.lua.host.Termination;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * A channel with buffers, as C's {@code FILE} is, and the peer of a Lua file handle. At most one of
 * its two buffers holds anything: writing gives back what was read ahead, and reading flushes.
 */
public final class Stream implements Peer {
  static final int BUFFER_BYTES = 32 << 10;

  /** When written bytes reach the channel. */
  enum Buffering {
    NO,
    FULL,
    LINE
  }

  private final Streams owner;
  private final Channel channel;
  private final OpenMode mode;
  private final InputBuffer input;
  private byte[] output = new byte[0];
  private int pending;
  private Buffering buffering;
  private boolean closed;

  Stream(Streams owner, Channel channel, OpenMode mode, Buffering buffering) {
    this.owner = owner;
    this.channel = channel;
    this.mode = mode;
    this.buffering = buffering;
    input = new InputBuffer(this);
  }

  boolean isClosed() {
    return closed;
  }

  public InputBuffer input() {
    return input;
  }

  int readChannel(byte[] target, int start, int length) throws HostException {
    flush();
    owner.beforeWaitingFor(this);
    return channel.read(target, start, length);
  }

  /** Writes a Lua string. */
  void write(long string) throws HostException {
    startWriting();
    int length = (int) Strings.length(string);
    for (int done = 0; done < length; ) {
      if (pending == output.length) {
        flush();
      }
      int count = Math.min(length - done, output.length - pending);
      Memory.read(string + Header.BODY + done, output, pending, count);
      pending += count;
      done += count;
    }
    if (buffering != Buffering.FULL) {
      applyBuffering();
    }
  }

  /** Writes a byte string and flushes, for messages whose failure there is nobody to tell of. */
  public void print(String text) {
    try {
      flush();
      channel.write(text.getBytes(StandardCharsets.ISO_8859_1), 0, text.length());
    } catch (HostException expected) {
      // The message is lost.
    }
  }

  private void startWriting() throws HostException {
    if (!mode.writes()) {
      throw new HostException(HostException.BAD_DESCRIPTOR);
    } else if (output.length == 0) {
      output = new byte[BUFFER_BYTES];
    }
    input.giveBack(channel);
  }

  private void applyBuffering() throws HostException {
    int end = pending;
    while (buffering == Buffering.LINE && end > 0 && output[end - 1] != '\n') {
      end--;
    }
    int rest = pending - end;
    pending = end;
    flush();
    System.arraycopy(output, end, output, 0, rest);
    pending = rest;
  }

  /** Bytes that cannot be written are dropped. */
  void flush() throws HostException {
    if (pending > 0) {
      int count = pending;
      pending = 0;
      channel.write(output, 0, count);
    }
  }

  /** As {@link #flush}, and the channel's position is then the stream's. */
  void synchronize() throws HostException {
    flush();
    input.giveBack(channel);
  }

  public void flushQuietly() {
    try {
      flush();
    } catch (HostException expected) {
      // Nobody asked for this flush, so nobody hears of its failure.
    }
  }

  long seek(Channel.Origin origin, long offset) throws HostException {
    flush();
    long position =
        channel.seek(origin, origin == Channel.Origin.CURRENT ? offset - input.size() : offset);
    input.clear();
    return position;
  }

  Buffering buffering() {
    return buffering;
  }

  void setBuffering(Buffering buffering) throws HostException {
    flush();
    this.buffering = buffering;
  }

  @Nullable Termination close() throws HostException {
    closed = true;
    owner.forget(this);
    Termination termination;
    try {
      flush();
    } finally {
      termination = channel.close();
    }
    return termination;
  }

  /** Closes the stream, unless it is closed or standard, and ignores failure. */
  @Override
  public void release() {
    try {
      if (!closed && !owner.isStandard(this)) {
        close();
      }
    } catch (HostException | ProgramExit expected) {
      // The program has let go of the file.
    }
  }
}
