package dev.perigee.lua.lib.string;

import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.Helper;
import dev.perigee.jit.guest.Pure;
import dev.perigee.jit.guest.ReturnsWord;
import dev.perigee.lua.heap.Strings;

/** The captures of the latest match, each as two offsets in {@link Scratch}. */
final class Captures {
  static final int MAX_COUNT = 32;
  private static final int BYTES = 2 * Long.BYTES;

  /** The offset in the context block after the last capture. */
  static final int END = Scratch.STATE + MAX_COUNT * BYTES;

  /** The end of a capture that stands for a position. */
  static final long POSITION = -1;

  private Captures() {}

  static long start(long vm, long index) {
    return Scratch.get(vm, Scratch.STATE + index * BYTES);
  }

  static long end(long vm, long index) {
    return Scratch.get(vm, Scratch.STATE + index * BYTES + Long.BYTES);
  }

  static void setStart(long vm, long index, long offset) {
    Scratch.set(vm, Scratch.STATE + index * BYTES, offset);
  }

  static void setEnd(long vm, long index, long offset) {
    Scratch.set(vm, Scratch.STATE + index * BYTES + Long.BYTES, offset);
  }

  static long count(long program) {
    return Program.field(program, Program.CAPTURE_COUNT);
  }

  static boolean isUnfinished(long program, long index) {
    return (Program.field(program, Program.UNFINISHED) >>> index & 1) != 0;
  }

  /** A string or a position, for a capture that is finished. */
  @Helper
  @Pure
  @ReturnsWord
  static long value(long vm, long subject, long index) {
    return end(vm, index) == POSITION
        ? Word.ofSmallInteger(start(vm, index) + 1)
        : Strings.substring(vm, subject, start(vm, index), end(vm, index));
  }

  static long wholeMatch(long vm, long subject, long match) {
    return Strings.substring(vm, subject, Match.start(match), Match.end(match));
  }
}
