package dev.perigee.lua.lib.io;

import dev.perigee.gc.memory.Word;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.host.Channel;
import dev.perigee.lua.host.HostException;

/** The bytes that a stream has read ahead, and the ways to take them as Lua strings. */
public final class InputBuffer {
  static final int END = -1;

  private final Stream stream;
  private byte[] bytes = new byte[0];
  private int position;
  private int limit;

  InputBuffer(Stream stream) {
    this.stream = stream;
  }

  int size() {
    return limit - position;
  }

  void clear() {
    position = 0;
    limit = 0;
  }

  /** Seeks back over the unread bytes; where that is impossible, they stay. */
  void giveBack(Channel channel) {
    try {
      if (position < limit) {
        channel.seek(Channel.Origin.CURRENT, -size());
        clear();
      }
    } catch (HostException expected) {
      // A pipe or a terminal.
    }
  }

  /** The next byte, or {@link #END}. */
  int peek() throws HostException {
    return position < limit || fill() ? bytes[position] & 0xff : END;
  }

  /** Takes the byte that {@link #peek} gave. */
  void skip() {
    position++;
  }

  private boolean fill() throws HostException {
    if (bytes.length == 0) {
      bytes = new byte[Stream.BUFFER_BYTES];
    }
    clear();
    limit = stream.readChannel(bytes, 0, bytes.length);
    return limit > 0;
  }

  /** The next line, or nil at the end. */
  long line(long vm, boolean keepsNewline) throws HostException {
    Pieces pieces = null;
    while (peek() != END) {
      int start = position;
      int end = endOfLine();
      if (end < limit) {
        position = end + 1;
        int length = (keepsNewline ? position : end) - start;
        return pieces == null
            ? Strings.of(vm, bytes, start, length)
            : pieces.add(bytes, start, length).toLua(vm);
      }
      pieces = (pieces == null ? new Pieces() : pieces).add(bytes, start, end - start);
      position = end;
    }
    return pieces == null ? Word.NIL : pieces.toLua(vm);
  }

  private int endOfLine() {
    byte[] searched = bytes;
    int end = limit;
    for (int i = position; i < end; i++) {
      if (searched[i] == '\n') {
        return i;
      }
    }
    return end;
  }

  /** This many bytes, or those that are left. */
  long take(long vm, long count) throws HostException {
    if (count > size()) {
      return gather(count).toLua(vm);
    }
    position += (int) count;
    return Strings.of(vm, bytes, position - (int) count, (int) count);
  }

  public byte[] rest() throws HostException {
    return gather(Long.MAX_VALUE).toBytes();
  }

  private Pieces gather(long count) throws HostException {
    Pieces pieces = new Pieces();
    while (pieces.length() < count && peek() != END) {
      int length = (int) Math.min(count - pieces.length(), size());
      pieces.add(bytes, position, length);
      position += length;
    }
    return pieces;
  }
}
