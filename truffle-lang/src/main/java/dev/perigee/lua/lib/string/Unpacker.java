package dev.perigee.lua.lib.string;

import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.Transfer;
import dev.perigee.lua.builtins.Call;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.heap.ValueLists;

/** One call of {@code string.unpack}. */
final class Unpacker {
  private final Call call;
  private final PackFormat format;
  private final long data;
  private final long length;
  private long at;

  Unpacker(Call call) {
    this.call = call;
    format = new PackFormat(call);
    data = call.string(1);
    length = Strings.length(data);
    at = Offsets.start(call.integer(2, 1), length);
  }

  /** Pushes the values, and then the position after them. */
  void unpack() {
    if (at > length) {
      throw call.badArgument(2, "initial position out of string");
    }
    while (format.hasNext()) {
      PackFormat.Item item = format.next(at);
      requireBytes((long) format.padding() + format.size());
      if (Transfer.count(call.vm()) + 2 > ValueLists.MAX_COUNT) {
        throw call.error("stack overflow (too many results)");
      }
      at += format.padding();
      switch (item) {
        case SIGNED, UNSIGNED -> call.pushInteger(integer(item == PackFormat.Item.SIGNED));
        case FLOAT ->
            call.pushFloat(
                format.size() == Float.BYTES
                    ? Float.intBitsToFloat((int) integer(false))
                    : Double.longBitsToDouble(integer(false)));
        case FIXED_STRING -> pushString(format.size());
        case COUNTED_STRING -> pushString(integer(false));
        case TERMINATED_STRING -> pushTerminatedString();
        case FILLER -> at += format.size();
      }
    }
    call.pushInteger(at + 1);
  }

  /** The count is unsigned. */
  private void requireBytes(long count) {
    if (Word.below(length - at, count)) {
      throw call.badArgument(1, "data string too short");
    }
  }

  private long integer(boolean signed) {
    int size = format.size();
    int used = Math.min(size, Long.BYTES);
    long value = 0;
    for (int i = 0; i < used; i++) {
      value |= Strings.byteAt(data, at + format.placeOf(i)) << i * Byte.SIZE;
    }
    if (signed) {
      int spareBits = (Long.BYTES - used) * Byte.SIZE;
      value = value << spareBits >> spareBits;
    }
    for (int i = used; i < size; i++) {
      if (Strings.byteAt(data, at + format.placeOf(i)) != (signed && value < 0 ? 0xFF : 0)) {
        throw call.error(size + "-byte integer does not fit into Lua Integer");
      }
    }
    at += size;
    return value;
  }

  private void pushString(long count) {
    requireBytes(count);
    call.push(Strings.substring(call.vm(), data, at, at + count));
    at += count;
  }

  private void pushTerminatedString() {
    long end = PlainSearch.indexOfByte(data, 0, at, length);
    if (end == length) {
      throw call.badArgument(1, "unfinished string for format 'z'");
    }
    pushString(end - at);
    at++;
  }
}
