package dev.perigee.lua.lib.io;

import dev.perigee.gc.heap.Heap;
import dev.perigee.lua.host.Channel;
import dev.perigee.lua.host.Host;
import dev.perigee.lua.host.HostException;
import dev.perigee.lua.host.OpenMode;
import dev.perigee.lua.host.ProgramExit;
import dev.perigee.lua.runtime.LuaContext;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One context's open streams. */
public final class Streams {
  private final LuaContext context;
  private final Host host;
  private final Stream input;
  private final Stream output;
  private final Stream error;
  private final Set<Stream> opened = new LinkedHashSet<>();
  private final byte[] bytes = new byte[Buffers.CAPACITY];

  public Streams(LuaContext context, Host host) {
    this.context = context;
    this.host = host;
    Channel console = host.standardOutput();
    Stream.Buffering buffering =
        console.isTerminal() ? Stream.Buffering.LINE : Stream.Buffering.FULL;
    input = new Stream(this, host.standardInput(), OpenMode.READ, Stream.Buffering.FULL);
    output = new Stream(this, console, OpenMode.WRITE, buffering);
    error = new Stream(this, host.standardError(), OpenMode.WRITE, Stream.Buffering.NO);
  }

  public Host host() {
    return host;
  }

  Heap heap() {
    return context.heap();
  }

  /** For bytes on their way between any buffer and its channel. */
  byte[] bytes() {
    return bytes;
  }

  public Stream input() {
    return input;
  }

  public Stream output() {
    return output;
  }

  public Stream error() {
    return error;
  }

  /** A line of standard input, or null if there is none to be had. */
  public @Nullable String readLine() {
    try {
      InputBuffer unread = input.input();
      return unread.peek() == InputBuffer.END
          ? null
          : new String(unread.gatherLine(false).toBytes(), StandardCharsets.ISO_8859_1);
    } catch (HostException e) {
      return null;
    }
  }

  boolean isStandard(Stream stream) {
    return stream == input || stream == output || stream == error;
  }

  /** May run finalizers, to get back the descriptors of files that the program has dropped. */
  public Stream open(String path, OpenMode mode) throws HostException {
    Channel channel;
    try {
      channel = host.open(path, mode);
    } catch (HostException e) {
      if (e.number() != HostException.TOO_MANY_FILES || !mayCollect()) {
        throw e;
      }
      context.safepoints().collect(true);
      channel = host.open(path, mode);
    }
    return adopt(channel, mode);
  }

  private boolean mayCollect() {
    return context.heap().isAutomatic() && !context.safepoints().isFinalizing();
  }

  Stream adopt(Channel channel, OpenMode mode) {
    Stream stream = new Stream(this, channel, mode, Stream.Buffering.FULL);
    opened.add(stream);
    return stream;
  }

  void forget(Stream stream) {
    opened.remove(stream);
  }

  /** A question that ends in no newline must show before its answer is awaited. */
  void beforeWaitingFor(Stream stream) {
    if (stream == input && output.buffering() == Stream.Buffering.LINE) {
      output.flushQuietly();
    }
  }

  /** Flushes every stream, even if one has lost its reader, which then ends the program. */
  public void flushAll() {
    List<Stream> all = new ArrayList<>(opened);
    all.add(error);
    all.add(output);
    ProgramExit exit = null;
    for (Stream stream : all) {
      try {
        stream.flushQuietly();
      } catch (ProgramExit e) {
        exit = e;
      }
    }
    if (exit != null) {
      throw exit;
    }
  }

  /** At exit: also leaves unread input to whichever process shares it. */
  public void finish() {
    input.giveBack();
    flushAll();
  }
}
