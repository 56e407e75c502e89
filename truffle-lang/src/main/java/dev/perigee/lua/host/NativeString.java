package dev.perigee.lua.host;

import dev.perigee.gc.memory.Memory;
import dev.perigee.gc.memory.Region;
import java.nio.charset.StandardCharsets;

/** A C string, for the length of a call. */
final class NativeString implements AutoCloseable {
  private final long address;

  NativeString(String bytes) {
    address = Libc.allocate(bytes.length() + 1L);
    Memory.write(address, bytes.getBytes(StandardCharsets.ISO_8859_1), 0, bytes.length());
    Memory.storeByte(address, bytes.length(), 0, Region.CONTEXT);
  }

  long address() {
    return address;
  }

  @Override
  public void close() {
    Libc.FREE.call(address, 0, 0);
  }
}
