package dev.perigee.lua.lib.string;

import dev.perigee.gc.memory.Header;
import dev.perigee.gc.memory.Memory;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.Control;
import dev.perigee.jit.guest.Helper;
import dev.perigee.jit.guest.Pure;
import dev.perigee.jit.guest.ReturnsWord;
import dev.perigee.lua.heap.Concatenation;
import dev.perigee.lua.heap.Regions;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.heap.Vectors;

/**
 * Bytes that grow at the end, in a heap object that Lua never sees. The bytes lie where a string's
 * do, and their count where its hash does. Whatever may grow a buffer returns the one to go on
 * with.
 */
final class Buffer {
  private Buffer() {}

  static long create(long vm, long capacity) {
    return Vectors.allocate(vm, Header.RAW_WORDS, (capacity >>> 3) + 1);
  }

  static long size(long buffer) {
    return Memory.loadInt(buffer, Header.HASH, Regions.HASH);
  }

  /** Within the room that has been reserved. */
  static void setSize(long buffer, long size) {
    Memory.storeInt(buffer, Header.HASH, size, Regions.HASH);
  }

  static long get(long buffer, long index) {
    return Memory.loadByte(buffer, Header.BODY + index, Regions.BYTES);
  }

  static void set(long buffer, long index, long value) {
    Strings.setByte(buffer, index, value);
  }

  /** Makes room for this many more bytes. */
  static long reserve(long vm, long buffer, long extra) {
    long needed = size(buffer) + extra;
    if (needed <= Header.length(buffer) * Long.BYTES) {
      return buffer;
    }
    Control.unlikely();
    return grown(vm, buffer, needed);
  }

  @Helper
  @Pure
  @ReturnsWord
  private static long grown(long vm, long buffer, long needed) {
    Strings.checkLength(needed);
    long size = size(buffer);
    long larger = create(vm, Math.min(needed + size, Strings.MAX_LENGTH));
    Strings.copy(buffer, 0, larger, 0, size);
    setSize(larger, size);
    return larger;
  }

  /** Adds a byte for which there is room. */
  static void put(long buffer, long value) {
    long size = size(buffer);
    set(buffer, size, value);
    setSize(buffer, size + 1);
  }

  static long append(long vm, long buffer, long value) {
    long target = reserve(vm, buffer, 1);
    put(target, value);
    return target;
  }

  /** Adds the bytes of a string from one offset up to another. */
  @Helper
  @ReturnsWord
  static long append(long vm, long buffer, long string, long from, long to) {
    long target = reserve(vm, buffer, to - from);
    long size = size(target);
    Strings.copy(string, from, target, size, to - from);
    setSize(target, size + to - from);
    return target;
  }

  /** Adds a string, or a number as concatenation writes it. */
  @Helper
  @ReturnsWord
  static long appendValue(long vm, long buffer, long value) {
    long piece = Word.isFloat(value) ? Concatenation.ofNumber(vm, value) : value;
    long target = reserve(vm, buffer, Concatenation.lengthOf(piece));
    setSize(target, Concatenation.write(piece, target, size(target)));
    return target;
  }

  /** Opens a gap, for which there is room, and fills it with one byte. */
  static void insert(long buffer, long at, long count, long value) {
    long size = size(buffer);
    for (long i = size - 1; i >= at; i--) {
      set(buffer, i + count, get(buffer, i));
    }
    for (long i = 0; i < count; i++) {
      set(buffer, at + i, value);
    }
    setSize(buffer, size + count);
  }

  @Helper
  @Pure
  @ReturnsWord
  static long toLuaString(long vm, long buffer) {
    long string = Strings.allocate(vm, size(buffer));
    Strings.copy(buffer, 0, string, 0, size(buffer));
    return Strings.finish(vm, string);
  }
}
