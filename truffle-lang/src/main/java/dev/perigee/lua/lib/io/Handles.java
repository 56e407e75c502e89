package dev.perigee.lua.lib.io;

import dev.perigee.gc.memory.Word;
import dev.perigee.lua.builtins.Call;
import dev.perigee.lua.heap.Userdata;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.host.HostException;
import dev.perigee.lua.host.Termination;
import dev.perigee.lua.runtime.LuaContext;
import org.jspecify.annotations.Nullable;

/** File handles, the userdata that stand for streams, and the two default ones. */
final class Handles {
  static final String TYPE_NAME = "FILE*";
  static final String CLOSED = "attempt to use a closed file";

  private final LuaContext context;
  private final Streams streams;
  private final int metatable;
  private final int defaultInput;
  private final int defaultOutput;

  Handles(LuaContext context, Streams streams, long metatable) {
    this.context = context;
    this.streams = streams;
    this.metatable = context.heap().slots().strong(metatable);
    defaultInput = context.heap().slots().strong(Word.NIL);
    defaultOutput = context.heap().slots().strong(Word.NIL);
  }

  Streams streams() {
    return streams;
  }

  long create(Stream stream) {
    long handle = Userdata.create(context.vm(), stream, stream.slot());
    Values.setMetatable(context.vm(), handle, context.heap().slots().get(metatable));
    return handle;
  }

  /** The stream of a value, or null if it is no handle. */
  @Nullable Stream streamOf(long value) {
    return Values.isUserdata(value) && Userdata.peer(context.vm(), value) instanceof Stream stream
        ? stream
        : null;
  }

  /** Of the first argument. */
  Stream anyStream(Call call) {
    Stream stream = streamOf(call.get(0));
    if (stream == null) {
      throw call.wrongType(0, TYPE_NAME);
    }
    return stream;
  }

  /** Of the first argument. */
  Stream openStream(Call call) {
    return requireOpen(call, anyStream(call), CLOSED);
  }

  /** Of a value that is known to be a handle. */
  Stream openStream(Call call, long handle, String complaint) {
    return requireOpen(call, (Stream) Userdata.peer(context.vm(), handle), complaint);
  }

  private static Stream requireOpen(Call call, Stream stream, String complaint) {
    if (stream.isClosed()) {
      throw call.error(complaint);
    }
    return stream;
  }

  int defaultSlot(boolean output) {
    return output ? defaultOutput : defaultInput;
  }

  long defaultHandle(boolean output) {
    return context.heap().slots().get(defaultSlot(output));
  }

  void setDefault(boolean output, long handle) {
    context.heap().slots().set(defaultSlot(output), handle);
  }

  Stream defaultStream(Call call, boolean output) {
    return openStream(
        call,
        defaultHandle(output),
        output ? "default output file is closed" : "default input file is closed");
  }

  /** Closes an open stream, and pushes the results of {@code close}. */
  void close(Call call, Stream stream) throws HostException {
    if (streams.isStandard(stream)) {
      call.push(Word.NIL);
      call.push("cannot close standard file");
      return;
    }
    Termination termination = stream.close();
    if (termination == null) {
      call.push(true);
    } else {
      Outcomes.termination(call, termination);
    }
  }
}
