package dev.perigee.lua.lib.string;

import dev.perigee.lua.builtins.Call;
import dev.perigee.lua.builtins.Checks;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.heap.Values;

/** One call of {@code string.pack}. */
final class Packer {
  private final Call call;
  private final long vm;
  private final PackFormat format;
  private long buffer;
  private int index;

  Packer(Call call) {
    this.call = call;
    vm = call.vm();
    format = new PackFormat(call);
    buffer = Buffer.create(vm, 4 * Long.BYTES);
  }

  long pack() {
    while (format.hasNext()) {
      PackFormat.Item item = format.next(Buffer.size(buffer));
      addZeros(format.padding());
      switch (item) {
        case SIGNED -> addSigned(Checks.integer(call.context(), ++index, call.get(index)));
        case UNSIGNED ->
            addUnsigned(
                Checks.integer(call.context(), ++index, call.get(index)), "unsigned overflow");
        case FLOAT -> addFloat(Checks.number(call.context(), ++index, call.get(index)));
        case FILLER -> addZeros(format.size());
        default -> addString(item, Checks.string(call.context(), ++index, call.get(index)));
      }
    }
    return Buffer.toLuaString(vm, buffer);
  }

  private void require(boolean condition, String problem) {
    if (!condition) {
      throw call.badArgument(index, problem);
    }
  }

  private int spareBits() {
    return Math.max(Long.BYTES - format.size(), 0) * Byte.SIZE;
  }

  private void addSigned(long value) {
    require(value << spareBits() >> spareBits() == value, "integer overflow");
    addBits(value, value >> Long.SIZE - 1);
  }

  private void addUnsigned(long value, String overflow) {
    require(value << spareBits() >>> spareBits() == value, overflow);
    addBits(value, 0);
  }

  private void addFloat(long number) {
    double value = Values.toFloat(number);
    addBits(
        format.size() == Float.BYTES
            ? Float.floatToRawIntBits((float) value)
            : Double.doubleToRawLongBits(value),
        0);
  }

  /** Any bytes beyond the eighth are {@code extension}. */
  private void addBits(long bits, long extension) {
    buffer = Buffer.reserve(vm, buffer, format.size());
    long start = Buffer.size(buffer);
    for (int i = 0; i < format.size(); i++) {
      Buffer.set(
          buffer, start + format.placeOf(i), i < Long.BYTES ? bits >> i * Byte.SIZE : extension);
    }
    Buffer.setSize(buffer, start + format.size());
  }

  private void addString(PackFormat.Item item, long string) {
    long length = Strings.length(string);
    long zeros = 0;
    if (item == PackFormat.Item.COUNTED_STRING) {
      addUnsigned(length, "string length does not fit in given size");
    } else if (item == PackFormat.Item.FIXED_STRING) {
      zeros = format.size() - length;
      require(zeros >= 0, "string longer than given size");
    } else {
      require(PlainSearch.indexOfByte(string, 0, 0, length) == length, "string contains zeros");
      zeros = 1;
    }
    buffer = Buffer.append(vm, buffer, string, 0, length);
    addZeros(zeros);
  }

  private void addZeros(long count) {
    buffer = Buffer.reserve(vm, buffer, count);
    Buffer.insert(buffer, Buffer.size(buffer), count, 0);
  }
}
