package dev.perigee.lua.lib.io;

import dev.perigee.gc.memory.Header;
import dev.perigee.gc.memory.Word;
import dev.perigee.lua.builtins.Call;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.host.HostException;

/** A stream's input, read ahead as need be. */
public final class InputBuffer {
  static final int END = -1;

  private final Stream stream;

  InputBuffer(Stream stream) {
    this.stream = stream;
  }

  /** The next byte, or {@link #END}. */
  int peek() throws HostException {
    long buffer = stream.buffer();
    return Buffers.unread(buffer) > 0 || stream.fill()
        ? (int) Strings.byteAt(buffer, Buffers.get(buffer, Buffers.READ_AT))
        : END;
  }

  /** Takes bytes that have been read ahead. */
  void skip(long count) {
    long buffer = stream.buffer();
    Buffers.set(buffer, Buffers.READ_AT, Buffers.get(buffer, Buffers.READ_AT) + count);
  }

  /** The next line, or nil at the end. */
  long line(Call call, boolean keepsNewline) throws HostException {
    if (peek() == END) {
      return Word.NIL;
    }
    long line = Buffers.line(call.vm(), stream.buffer(), keepsNewline);
    return line == Word.NIL ? gatherLine(keepsNewline).toLua(call) : line;
  }

  Pieces gatherLine(boolean keepsNewline) throws HostException {
    long buffer = stream.buffer();
    Pieces pieces = new Pieces();
    do {
      move(Buffers.lineLength(buffer), pieces);
    } while (Buffers.unread(buffer) == 0 && stream.fill());
    long newline = Math.min(1, Buffers.unread(buffer));
    if (keepsNewline) {
      move(newline, pieces);
    } else {
      skip(newline);
    }
    return pieces;
  }

  /** This many bytes, or those that are left. */
  long take(Call call, long count) throws HostException {
    long bytes = Buffers.take(call.vm(), stream.buffer(), count);
    return bytes == Word.NIL ? gather(count).toLua(call) : bytes;
  }

  public byte[] rest() throws HostException {
    return gather(Long.MAX_VALUE).toBytes();
  }

  private Pieces gather(long count) throws HostException {
    Pieces pieces = new Pieces();
    while (pieces.length() < count && peek() != END) {
      move(Math.min(count - pieces.length(), Buffers.unread(stream.buffer())), pieces);
    }
    return pieces;
  }

  private void move(long count, Pieces pieces) {
    long buffer = stream.buffer();
    pieces.add(buffer + Header.BODY + Buffers.get(buffer, Buffers.READ_AT), (int) count);
    skip(count);
  }
}
