package dev.perigee.lua.lib.string;

import dev.perigee.gc.memory.Header;
import dev.perigee.gc.memory.Memory;
import dev.perigee.jit.guest.Helper;
import dev.perigee.jit.guest.InstructionNode;
import dev.perigee.jit.guest.Pure;
import dev.perigee.jit.guest.ReturnsWord;
import dev.perigee.lua.heap.Regions;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.runtime.Builtin;
import dev.perigee.lua.runtime.BuiltinFunction;

/** The functions that make a string from all of another. */
enum Transformation implements Builtin {
  UPPER,
  LOWER,
  REVERSE,
  REP;

  private static final long EACH_BYTE = 0x0101_0101_0101_0101L;
  private static final long EVEN_BYTES = 0x00FF_00FF_00FF_00FFL;
  private static final long EVEN_PAIRS = 0x0000_FFFF_0000_FFFFL;
  private static final int LETTERS = 26;

  @Override
  public InstructionNode[] build(BuiltinFunction function) {
    return (this == REP ? new Repeat(function) : new Map(function, this)).alone();
  }

  /** Flips the case of the letters that start at {@code a}, eight bytes at a time. */
  @Helper
  @Pure
  @ReturnsWord
  private static long flipCase(long vm, long string, long a) {
    long length = Strings.length(string);
    long result = Strings.allocate(vm, length);
    long reachesA = (0x80 - a) * EACH_BYTE;
    long passesZ = (0x80 - a - LETTERS) * EACH_BYTE;
    for (long i = 0; i < length; i += Long.BYTES) {
      long bytes = Strings.wordAt(string, i);
      // With the top bits cleared, each sum sets its own byte's top bit and carries no further.
      long ascii = bytes & 0x7F * EACH_BYTE;
      long letters = (ascii + reachesA) & ~(ascii + passesZ) & ~bytes & 0x80 * EACH_BYTE;
      Memory.storeLong(result, Header.BODY + i, bytes ^ letters >>> 2, Regions.BYTES);
    }
    return Strings.finish(vm, result);
  }

  @Helper
  @Pure
  @ReturnsWord
  private static long reverse(long vm, long string) {
    long length = Strings.length(string);
    long result = Strings.allocate(vm, length);
    long i = 0;
    for (; i + Long.BYTES <= length; i += Long.BYTES) {
      long bytes = Long.rotateLeft(Strings.wordAt(string, length - Long.BYTES - i), Integer.SIZE);
      bytes = bytes >>> 16 & EVEN_PAIRS | (bytes & EVEN_PAIRS) << 16;
      bytes = bytes >>> 8 & EVEN_BYTES | (bytes & EVEN_BYTES) << 8;
      Memory.storeLong(result, Header.BODY + i, bytes, Regions.BYTES);
    }
    for (; i < length; i++) {
      Strings.setByte(result, i, Strings.byteAt(string, length - 1 - i));
    }
    return Strings.finish(vm, result);
  }

  /** The first {@code total} bytes of the string and the separator, repeated without end. */
  @Helper
  @Pure
  @ReturnsWord
  private static long repeat(long vm, long string, long separator, long total) {
    long length = Strings.length(string);
    long result = Strings.allocate(vm, total);
    long filled = Math.min(length + Strings.length(separator), total);
    Strings.copy(string, 0, result, 0, length);
    Strings.copy(separator, 0, result, length, filled - length);
    for (; filled < total; filled *= 2) {
      Strings.copy(result, 0, result, filled, Math.min(filled, total - filled));
    }
    return Strings.finish(vm, result);
  }

  private static final class Map extends StringNode {
    private final Transformation kind;

    Map(BuiltinFunction function, Transformation kind) {
      super(function);
      this.kind = kind;
    }

    @Override
    public boolean isRepeatable() {
      return true;
    }

    @Override
    public int execute(long vm, long frame) {
      long string = string(vm, 0);
      return result(
          vm,
          kind == REVERSE ? reverse(vm, string) : flipCase(vm, string, kind == UPPER ? 'a' : 'A'));
    }
  }

  private static final class Repeat extends StringNode {
    Repeat(BuiltinFunction function) {
      super(function);
    }

    @Override
    public boolean isRepeatable() {
      return true;
    }

    @Override
    public int execute(long vm, long frame) {
      long string = string(vm, 0);
      long count = integer(vm, 1);
      long separator = has(vm, 2) ? string(vm, 2) : Strings.empty(vm);
      if (count <= 0) {
        return result(vm, Strings.empty(vm));
      }
      // The clamp keeps the product from overflowing, and too large all the same.
      long period = Strings.length(string) + Strings.length(separator);
      long total = Math.min(count, 1L << 31) * period;
      require(total <= Strings.MAX_LENGTH, "resulting string too large");
      return result(vm, repeat(vm, string, separator, total - Strings.length(separator)));
    }
  }
}
