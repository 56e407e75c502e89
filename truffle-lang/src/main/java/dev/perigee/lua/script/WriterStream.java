package dev.perigee.lua.script;

import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;
import java.nio.charset.StandardCharsets;
import java.util.function.Function;
import javax.script.ScriptContext;
import org.jspecify.annotations.Nullable;

/** Decodes Lua's output as UTF-8, for whichever writer the script context has at the time. */
final class WriterStream extends OutputStream {
  private final ActiveContext active;
  private final Function<ScriptContext, @Nullable Writer> choice;
  private final CharsetDecoder decoder =
      StandardCharsets.UTF_8.newDecoder().onMalformedInput(CodingErrorAction.REPLACE);

  /** The start of a character that the last write left unfinished. */
  private ByteBuffer unfinished = ByteBuffer.allocate(0);

  WriterStream(ActiveContext active, Function<ScriptContext, @Nullable Writer> choice) {
    this.active = active;
    this.choice = choice;
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] source, int start, int length) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(unfinished.remaining() + length);
    bytes.put(unfinished).put(source, start, length).flip();
    CharBuffer text = CharBuffer.allocate(bytes.remaining());
    decoder.decode(bytes, text, false);
    unfinished = bytes;
    Writer writer = choice.apply(active.get());
    if (writer != null) {
      writer.write(text.array(), 0, text.position());
      writer.flush();
    }
  }
}
