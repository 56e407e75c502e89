package dev.perigee.lua.lib.io;

import dev.perigee.gc.heap.Peer;
import dev.perigee.gc.heap.Slots;
import dev.perigee.gc.memory.Header;
import dev.perigee.gc.memory.Memory;
import dev.perigee.gc.memory.Word;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.host.Channel;
import dev.perigee.lua.host.HostException;
import dev.perigee.lua.host.OpenMode;
import dev.perigee.lua.host.ProgramExit;
import dev.perigee.lua.host.Termination;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * A channel with a buffer, as C's {@code FILE} is, and the peer of a Lua file handle. Writing gives
 * back what was read ahead, and reading flushes.
 */
public final class Stream implements Peer {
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
  private final Slots slots;

  /** Holds the buffer, or nil once the stream is closed. */
  private final int slot;

  private Buffering buffering;

  Stream(Streams owner, Channel channel, OpenMode mode, Buffering buffering) {
    this.owner = owner;
    this.channel = channel;
    this.mode = mode;
    this.buffering = buffering;
    input = new InputBuffer(this);
    slots = owner.heap().slots();
    slot = slots.strong(Buffers.create(owner.heap().vm()));
  }

  int slot() {
    return slot;
  }

  /** Stale once Lua has run. */
  long buffer() {
    return slots.get(slot);
  }

  boolean isClosed() {
    return buffer() == Word.NIL;
  }

  public InputBuffer input() {
    return input;
  }

  /** Reads ahead, when nothing is unread. Returns false at the end. */
  boolean fill() throws HostException {
    flush();
    owner.beforeWaitingFor(this);
    long buffer = buffer();
    Buffers.set(buffer, Buffers.WRITE_END, 0);
    int count = channel.read(owner.bytes(), 0, Buffers.CAPACITY);
    Memory.write(buffer + Header.BODY + Buffers.DATA, owner.bytes(), 0, count);
    setUnread(count);
    return count > 0;
  }

  private void setUnread(int count) {
    Buffers.set(buffer(), Buffers.READ_AT, Buffers.DATA);
    Buffers.set(buffer(), Buffers.READ_END, Buffers.DATA + count);
  }

  /** Seeks back over the unread bytes; where that is impossible, they stay. */
  void giveBack() {
    try {
      if (Buffers.unread(buffer()) > 0) {
        seek(Channel.Origin.CURRENT, 0);
      }
    } catch (HostException expected) {
      // A pipe or a terminal.
    }
  }

  /** Writes a Lua string. */
  void write(long string) throws HostException {
    long buffer = buffer();
    if (Buffers.get(buffer, Buffers.WRITE_END) == 0) {
      startWriting();
    }
    long length = Strings.length(string);
    long urgent = buffering == Buffering.FULL ? 0 : length;
    while (buffering == Buffering.LINE
        && urgent > 0
        && Strings.byteAt(string, urgent - 1) != '\n') {
      urgent--;
    }
    if (urgent > 0) {
      put(string, 0, urgent);
      flush();
    }
    put(string, urgent, length);
  }

  private void put(long string, long from, long to) throws HostException {
    long buffer = buffer();
    for (long done = from; done < to; ) {
      if (Buffers.get(buffer, Buffers.WRITE_AT) == Buffers.END) {
        flush();
      }
      long at = Buffers.get(buffer, Buffers.WRITE_AT);
      long count = Math.min(to - done, Buffers.END - at);
      Strings.copy(string, done, buffer, at, count);
      Buffers.set(buffer, Buffers.WRITE_AT, at + count);
      done += count;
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
    }
    giveBack();
    setUnread(0);
    Buffers.set(buffer(), Buffers.WRITE_END, buffering == Buffering.FULL ? Buffers.END : 0);
  }

  /** Bytes that cannot be written are dropped. */
  void flush() throws HostException {
    long buffer = buffer();
    int count = (int) Buffers.get(buffer, Buffers.WRITE_AT) - Buffers.DATA;
    if (count > 0) {
      Buffers.set(buffer, Buffers.WRITE_AT, Buffers.DATA);
      Memory.read(buffer + Header.BODY + Buffers.DATA, owner.bytes(), 0, count);
      channel.write(owner.bytes(), 0, count);
    }
  }

  /** As {@link #flush}, and the channel's position is then the stream's. */
  void synchronize() throws HostException {
    flush();
    giveBack();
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
    long ahead = origin == Channel.Origin.CURRENT ? Buffers.unread(buffer()) : 0;
    long position = channel.seek(origin, offset - ahead);
    setUnread(0);
    return position;
  }

  Buffering buffering() {
    return buffering;
  }

  void setBuffering(Buffering buffering) throws HostException {
    flush();
    Buffers.set(buffer(), Buffers.WRITE_END, 0);
    this.buffering = buffering;
  }

  @Nullable Termination close() throws HostException {
    owner.forget(this);
    Termination termination;
    try {
      flush();
    } finally {
      slots.set(slot, Word.NIL);
      termination = channel.close();
    }
    return termination;
  }

  /** Closes the stream, unless it is closed or standard, and ignores failure. */
  void closeQuietly() {
    try {
      if (!isClosed() && !owner.isStandard(this)) {
        close();
      }
    } catch (HostException | ProgramExit expected) {
      // The program has let go of the file.
    }
  }

  /** The last use of a stream. For one that has a handle, the collector makes it. */
  @Override
  public void release() {
    if (!owner.isStandard(this)) {
      closeQuietly();
      slots.free(slot);
    }
  }
}
