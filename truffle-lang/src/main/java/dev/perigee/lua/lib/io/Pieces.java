package dev.perigee.lua.lib.io;

import dev.perigee.gc.memory.Header;
import dev.perigee.gc.memory.Memory;
import dev.perigee.lua.builtins.Call;
import dev.perigee.lua.heap.Strings;
import java.util.ArrayList;
import java.util.List;

/** Input of unknown length, kept in parts so that growing it copies nothing. */
final class Pieces {
  private final List<byte[]> parts = new ArrayList<>();
  private int length;

  int length() {
    return length;
  }

  void add(long address, int count) {
    if (count > Strings.MAX_LENGTH - length) {
      throw new OutOfMemoryError();
    }
    byte[] part = new byte[count];
    Memory.read(address, part, 0, count);
    parts.add(part);
    length += count;
  }

  /** It may collect, since input that has been taken cannot be read again. */
  long toLua(Call call) {
    call.makeRoom(Header.sizeOfBytes(length));
    long vm = call.vm();
    long string = Strings.allocate(vm, length);
    long address = string + Header.BODY;
    for (byte[] part : parts) {
      Memory.write(address, part, 0, part.length);
      address += part.length;
    }
    return Strings.finish(vm, string);
  }

  byte[] toBytes() {
    byte[] whole = new byte[length];
    int at = 0;
    for (byte[] part : parts) {
      System.arraycopy(part, 0, whole, at, part.length);
      at += part.length;
    }
    return whole;
  }
}
