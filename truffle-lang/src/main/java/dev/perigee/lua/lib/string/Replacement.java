package dev.perigee.lua.lib.string;

import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.Helper;
import dev.perigee.jit.guest.Pure;
import dev.perigee.jit.guest.ReturnsWord;
import dev.perigee.lua.heap.Strings;

/** Builds the result of {@code string.gsub}. Until something is replaced, the buffer is nil. */
final class Replacement {
  private static final int OUTCOME = 0;
  private static final int ROOM_TO_GROW = 32;

  private Replacement() {}

  /** Replaces up to {@code limit} matches by a template; {@link #outcome} says how that went. */
  @Helper
  @Pure
  @ReturnsWord
  static long ofAll(long vm, long program, long subject, long template, long limit) {
    long length = Strings.length(template);
    boolean literal = PlainSearch.indexOfByte(template, '%', 0, length) == length;
    long buffer = Word.NIL;
    long end = -1;
    long count = 0;
    for (; count < limit; count++) {
      long copied = Math.max(end, 0);
      long match = Matcher.search(vm, program, subject, copied, end);
      if (match == Match.NONE) {
        break;
      } else if (Match.isFault(match)) {
        return fail(vm, match);
      }
      buffer = keep(vm, buffer, subject, copied, Match.start(match));
      buffer =
          literal
              ? Buffer.append(vm, buffer, template, 0, length)
              : expand(vm, buffer, program, subject, template, match);
      if (buffer == Word.NIL) {
        return Word.NIL;
      }
      end = Match.end(match);
      Progress.add(vm, ROOM_TO_GROW + length);
    }
    Scratch.setResult(vm, OUTCOME, count);
    return finish(vm, buffer, subject, end);
  }

  /**
   * The count of replacements, or the code of a {@link PatternFault}. It takes the result of {@link
   * #ofAll} so that the compiler keeps that call even where nothing else uses the string.
   */
  @Helper
  @Pure
  static long outcome(long vm, long replaced) {
    return Scratch.result(vm, OUTCOME);
  }

  private static long fail(long vm, long code) {
    Scratch.setResult(vm, OUTCOME, code);
    return Word.NIL;
  }

  @Helper
  @ReturnsWord
  private static long expand(
      long vm, long begun, long program, long subject, long template, long match) {
    long length = Strings.length(template);
    long buffer = begun;
    for (long at = 0; at < length; at++) {
      long c = Strings.byteAt(template, at);
      if (c != '%' || Strings.byteAt(template, ++at) == '%') {
        buffer = Buffer.append(vm, buffer, c);
        continue;
      }
      long digit = Strings.byteAt(template, at) - '0';
      long index = digit - 1;
      if (!Word.below(digit, 10)) {
        return fail(vm, PatternFault.BAD_REPLACEMENT.code());
      } else if (digit == 0 || digit == 1 && Captures.count(program) == 0) {
        buffer = Buffer.append(vm, buffer, subject, Match.start(match), Match.end(match));
      } else if (index >= Captures.count(program)) {
        return fail(vm, PatternFault.NO_SUCH_CAPTURE.code(digit));
      } else if (Captures.isUnfinished(program, index)) {
        return fail(vm, PatternFault.UNFINISHED_CAPTURE.code());
      } else if (Captures.end(vm, index) == Captures.POSITION) {
        buffer = Buffer.appendValue(vm, buffer, Captures.value(vm, subject, index));
      } else {
        long start = Captures.start(vm, index);
        buffer = Buffer.append(vm, buffer, subject, start, Captures.end(vm, index));
      }
    }
    return buffer;
  }

  /** Adds a part of the subject that stays as it is. */
  private static long keep(long vm, long buffer, long subject, long from, long to) {
    long target =
        buffer != Word.NIL ? buffer : Buffer.create(vm, Strings.length(subject) + ROOM_TO_GROW);
    return from == to ? target : Buffer.append(vm, target, subject, from, to);
  }

  /** Adds a part of the subject and then a string or a number. */
  @Helper
  @ReturnsWord
  static long add(long vm, long buffer, long subject, long from, long to, long value) {
    return Buffer.appendValue(vm, keep(vm, buffer, subject, from, to), value);
  }

  /** The result, which ends with the subject from an offset on. */
  @Helper
  @ReturnsWord
  static long finish(long vm, long buffer, long subject, long from) {
    if (buffer == Word.NIL) {
      return subject;
    }
    return Buffer.toLuaString(vm, keep(vm, buffer, subject, from, Strings.length(subject)));
  }
}
