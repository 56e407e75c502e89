package dev.perigee.lua.lib.io;

import dev.perigee.gc.memory.Word;
import dev.perigee.lua.builtins.Call;
import dev.perigee.lua.builtins.JavaBuiltin;
import dev.perigee.lua.heap.Tables;
import dev.perigee.lua.heap.ValueLists;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.host.HostException;

/** The functions that {@code lines} returns. Their upvalues: handle, formats, whether to close. */
final class LineIterator implements JavaBuiltin {
  private static final int MAX_FORMATS = 250;

  private final Handles handles;
  private final Shortcut front = new Shortcut(Shortcut.Kind.NEXT_LINE, this, Shortcut.NO_DEFAULT);

  LineIterator(Handles handles) {
    this.handles = handles;
  }

  @Override
  public Style style() {
    return Style.HIDDEN;
  }

  @Override
  public String name() {
    return "for iterator";
  }

  /** An iterator over the formats that follow the call's first argument. */
  long create(Call call, long handle, boolean closes) {
    if (call.count() - 1 > MAX_FORMATS) {
      throw call.badArgument(MAX_FORMATS + 1, "too many arguments");
    }
    long formats = Tables.create(call.vm());
    for (int index = 1; index < call.count(); index++) {
      Tables.setInteger(call.vm(), formats, index, call.has(index) ? call.get(index) : Word.FALSE);
    }
    return call.context().function(front).newClosure(handle, formats, Word.ofBoolean(closes));
  }

  @Override
  public void call(Call call) {
    Stream stream = handles.streamOf(call.get(0));
    if (stream == null || stream.isClosed() || !Values.isTable(call.get(1))) {
      throw call.error("file is already closed");
    }
    try {
      read(call, stream);
    } catch (HostException e) {
      Outcomes.failure(call, e, null);
      throw call.error(e.getMessage());
    }
    if (ValueLists.at(call.vm(), 0) == Word.NIL) {
      ValueLists.set(call.vm());
      if (Word.isTruthy(call.get(2))) {
        stream.closeQuietly();
      }
    }
  }

  private static void read(Call call, Stream stream) throws HostException {
    long vm = call.vm();
    long count = Tables.length(vm, call.get(1));
    if (count == 0) {
      call.push(stream.input().line(call, false));
    }
    int index = 1;
    while (index <= count
        && Formats.read(call, stream, index, Tables.getInteger(vm, call.get(1), index))) {
      index++;
    }
  }
}
