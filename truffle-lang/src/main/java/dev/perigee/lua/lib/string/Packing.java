package dev.perigee.lua.lib.string;

import dev.perigee.gc.memory.Word;
import dev.perigee.lua.builtins.Call;
import dev.perigee.lua.builtins.JavaBuiltin;
import dev.perigee.lua.bytecode.BinaryChunk;
import dev.perigee.lua.heap.LuaType;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.runtime.LuaFunction;
import dev.perigee.lua.runtime.ScriptFunction;

/** The functions that deal in binary data. */
enum Packing implements JavaBuiltin {
  PACK,
  PACKSIZE,
  UNPACK,
  DUMP;

  @Override
  public void call(Call call) {
    switch (this) {
      case PACK -> call.push(new Packer(call).pack());
      case PACKSIZE -> call.pushInteger(packedSize(call));
      case UNPACK -> new Unpacker(call).unpack();
      case DUMP -> call.push(dump(call));
    }
  }

  private static long packedSize(Call call) {
    PackFormat format = new PackFormat(call);
    long total = 0;
    while (format.hasNext()) {
      PackFormat.Item item = format.next(total);
      if (item == PackFormat.Item.COUNTED_STRING || item == PackFormat.Item.TERMINATED_STRING) {
        throw call.badArgument(0, "variable-length format");
      }
      total += (long) format.padding() + format.size();
      if (total > PackFormat.MAX_SIZE) {
        throw call.badArgument(0, "format result too large");
      }
    }
    return total;
  }

  private static long dump(Call call) {
    LuaFunction function = call.context().functionOf(call.ofType(0, LuaType.FUNCTION));
    if (function.isBuiltin() || !(function instanceof ScriptFunction script)) {
      throw call.error("unable to dump given function");
    }
    return Strings.of(call.vm(), BinaryChunk.write(script.prototype(), Word.isTruthy(call.get(1))));
  }
}
