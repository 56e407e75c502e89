package dev.perigee.lua.script;

import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/** Encodes as UTF-8 whichever reader the script context has at the time. */
final class ReaderStream extends InputStream {
  private final ActiveContext active;
  private ByteBuffer encoded = ByteBuffer.allocate(0);

  ReaderStream(ActiveContext active) {
    this.active = active;
  }

  @Override
  public int read() throws IOException {
    return fill() ? Byte.toUnsignedInt(encoded.get()) : -1;
  }

  @Override
  public int read(byte[] target, int start, int length) throws IOException {
    if (length > 0 && !fill()) {
      return -1;
    }
    int count = Math.min(length, encoded.remaining());
    encoded.get(target, start, count);
    return count;
  }

  /** A line at a time, so that what one script leaves unread stays in its own reader. */
  private boolean fill() throws IOException {
    Reader reader = active.get().getReader();
    if (!encoded.hasRemaining() && reader != null) {
      StringBuilder line = new StringBuilder();
      for (int c = reader.read(); c >= 0; c = c == '\n' ? -1 : reader.read()) {
        line.append((char) c);
      }
      encoded = ByteBuffer.wrap(line.toString().getBytes(StandardCharsets.UTF_8));
    }
    return encoded.hasRemaining();
  }
}
