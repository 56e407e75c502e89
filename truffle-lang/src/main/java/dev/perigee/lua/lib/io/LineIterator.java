package dev.perigee.lua.lib.io;

import dev.perigee.gc.memory.Word;
import dev.perigee.lua.builtins.Call;
import dev.perigee.lua.builtins.JavaBuiltin;
import dev.perigee.lua.heap.Cells;
import dev.perigee.lua.heap.Tables;
import dev.perigee.lua.heap.ValueLists;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.host.HostException;

/** The functions that {@code lines} returns. Their upvalues: handle, formats, whether to close. */
record LineIterator(Handles handles) implements JavaBuiltin {
  private static final int MAX_FORMATS = 250;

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
    return call.context().function(this).newClosure(handle, formats, Word.ofBoolean(closes));
  }

  @Override
  public void call(Call call) {
    Stream stream = handles.streamOf(Cells.get(call.cell(0)));
    long formats = Cells.get(call.cell(1));
    if (stream == null || stream.isClosed() || !Values.isTable(formats)) {
      throw call.error("file is already closed");
    }
    try {
      read(call, stream, formats);
    } catch (HostException e) {
      Outcomes.failure(call, e, null);
      throw call.error(e.getMessage());
    }
    if (ValueLists.at(call.vm(), 0) == Word.NIL) {
      ValueLists.set(call.vm());
      if (Word.isTruthy(Cells.get(call.cell(2)))) {
        stream.release();
      }
    }
  }

  private static void read(Call call, Stream stream, long formats) throws HostException {
    long vm = call.vm();
    long count = Tables.length(vm, formats);
    if (count == 0) {
      call.push(stream.input().line(vm, false));
    }
    int index = 1;
    while (index <= count
        && Formats.read(call, stream, index, Tables.getInteger(vm, formats, index))) {
      index++;
    }
  }
}
