package dev.perigee.gc.heap;

import dev.perigee.gc.memory.Header;
import dev.perigee.gc.memory.Memory;
import dev.perigee.gc.memory.Region;
import dev.perigee.gc.memory.Word;

/** Objects as the collector reads them: the first word at once, as a little-endian long. */
final class Layout {
  /** Header bit: the client may have weak parts to describe. */
  static final long WEAK = 0x10L << 16;

  /** Header bit: registered for finalization, or queued for it. */
  static final long FINALIZABLE = 0x20L << 16;

  /** Header bit, only while marking: something becomes live if this object does. */
  static final long AWAITED = 0x40L << 16;

  static final long DESCRIBED = (long) Header.DESCRIBED << 16;

  /**
   * How many objects a hot loop handles before it returns: HotSpot compiles a method that is called
   * far sooner than one that only loops.
   */
  static final int BATCH = 32;

  private Layout() {}

  static long load(long address) {
    return Memory.loadLong(address, 0, Region.RAW);
  }

  static void store(long address, long word) {
    Memory.storeLong(address, 0, word, Region.RAW);
  }

  static boolean isObject(long word) {
    return Word.isReference(word) && word != Word.NONE;
  }

  static int format(long header) {
    return (int) header >>> 16 & Header.FORMAT_MASK;
  }

  static int descriptor(long header) {
    return (int) (header >>> 32);
  }

  /** Sets a header bit and tells whether it was clear. */
  static boolean setFlag(long object, long flag) {
    long header = load(object);
    store(object, header | flag);
    return (header & flag) == 0;
  }

  static void clearFlag(long object, long flag) {
    store(object, load(object) & ~flag);
  }

  static long sizeOf(long object) {
    return size(load(object), load(object + Header.HASH));
  }

  /** The size of the object that starts with these two words. */
  static long size(long header, long second) {
    int format = format(header);
    if (format <= Header.CELL) {
      return (long) ((int) header >>> 24) * Long.BYTES;
    }
    long length = second >>> 32;
    return format == Header.BYTES ? Header.sizeOfBytes(length) : Header.BODY + length * Long.BYTES;
  }

  /** The offset from which all words are values; the size if there are none. */
  static long firstValue(long header, long size) {
    int format = format(header);
    if (format == Header.CELL) {
      return Long.BYTES;
    }
    return format == Header.RAW_WORDS || format == Header.BYTES ? size : Header.BODY;
  }
}
