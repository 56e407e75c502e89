package dev.perigee.lua.lib.string;

import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.Helper;
import dev.perigee.jit.guest.Pure;
import dev.perigee.lua.heap.Strings;

/**
 * Runs a {@link Program} over a subject. A repetition that could also have ended elsewhere leaves a
 * <em>choice</em> on a stack in {@link Scratch}, and a failure goes back to the latest choice.
 *
 * <p>The <em>depth</em> counts the capture marks and the repetitions of at least one byte on the
 * current path. Its limit is the reference implementation's, and bounds the stack.
 */
final class Matcher {
  private static final int MAX_DEPTH = 200;

  private static final int CHOICES = Captures.END;

  // A choice: the item's offset, its shortest end, the end being tried, and the depth after it.
  private static final int ITEM = 0;
  private static final int SHORTEST = 8;
  private static final int TRIED = 16;
  private static final int DEPTH = 24;
  private static final int CHOICE_BYTES = 32;

  private static final long FAILED = Match.NONE;

  private Matcher() {}

  /**
   * The first {@link Match} that starts at an offset or later. It leaves its {@link Captures}.
   *
   * @param previousEnd where the match before it ended, and so where this one must not; or -1
   */
  @Helper
  @Pure
  static long search(long vm, long program, long subject, long from, long previousEnd) {
    long length = Strings.length(subject);
    long last = Program.field(program, Program.ANCHORED) != 0 ? Math.min(from, length) : length;
    for (long start = from; start <= last; start++) {
      if (start < length && !accepts(program, Program.FIRST_BYTES, subject, start)) {
        continue;
      }
      long end = attempt(vm, program, subject, start);
      if (end == FAILED) {
        long run = Program.field(program, Program.LEADING_RUN);
        start = run == 0 ? start : endOfRun(program, run, subject, start, last);
      } else if (end != previousEnd) {
        return Match.isFault(end) ? end : Match.of(start, end);
      }
    }
    return Match.NONE;
  }

  private static boolean accepts(long program, long set, long subject, long at) {
    return ByteSet.contains(program, set, Strings.byteAt(subject, at));
  }

  private static long endOfRun(long program, long set, long subject, long from, long limit) {
    long at = from;
    while (at < limit && accepts(program, set, subject, at)) {
      at++;
    }
    return at;
  }

  /** The end of the match that starts at an offset, or {@link #FAILED}, or the code of a fault. */
  private static long attempt(long vm, long program, long subject, long start) {
    long length = Strings.length(subject);
    long top = CHOICES;
    long offset = Program.ITEMS;
    long depth = 0;
    long at = start;
    while (depth < MAX_DEPTH) {
      long item = Program.itemAt(program, offset);
      long operand = Program.first(item);
      long set = Program.setOf(offset);
      switch (Program.operation(item)) {
        case Program.ACCEPT -> {
          return at;
        }
        case Program.BYTE -> {
          at = at < length && Strings.byteAt(subject, at) == operand ? at + 1 : FAILED;
          offset += Program.SMALL_ITEM;
        }
        case Program.ONE_OF -> {
          at = at < length && accepts(program, set, subject, at) ? at + 1 : FAILED;
          offset += Program.SET_ITEM;
        }
        case Program.OPEN, Program.POSITION -> {
          Captures.setStart(vm, operand, at);
          Captures.setEnd(vm, operand, Captures.POSITION);
          depth++;
          offset += Program.SMALL_ITEM;
        }
        case Program.CLOSE -> {
          Captures.setEnd(vm, operand, at);
          depth++;
          offset += Program.SMALL_ITEM;
        }
        case Program.OPTIONAL, Program.GREEDY -> {
          long end = longestEnd(vm, program, offset, item, subject, at);
          depth += end > at ? 1 : 0;
          long shortest = at + operand;
          if (end > shortest && (Program.second(item) & Program.POSSESSIVE) == 0) {
            top = push(vm, top, offset, shortest, end, depth);
          }
          at = end >= shortest ? end : FAILED;
          offset += Program.REPEATED_ITEM;
        }
        case Program.LAZY -> {
          if (at < length && accepts(program, set, subject, at)) {
            at = nextLazyEnd(vm, program, offset, subject, at);
            top = push(vm, top, offset, at, at, ++depth);
          }
          offset += Program.REPEATED_ITEM;
        }
        case Program.AT_END -> {
          at = at == length ? at : FAILED;
          offset += Program.SMALL_ITEM;
        }
        case Program.FAULT -> {
          return Program.faultCode(item);
        }
        default -> {
          at = stepRare(vm, program, offset, subject, at);
          offset += Program.size(item);
        }
      }
      while (at == FAILED) {
        Progress.add(vm, offset >>> 3);
        if (top == CHOICES) {
          return FAILED;
        }
        long choice = top - CHOICE_BYTES;
        offset = Scratch.get(vm, choice + ITEM);
        depth = Scratch.get(vm, choice + DEPTH);
        depth -= Program.operation(Program.itemAt(program, offset)) == Program.OPTIONAL ? 1 : 0;
        at = retry(vm, program, offset, subject, choice);
        Scratch.set(vm, choice + TRIED, at);
        top = at == FAILED ? choice : top;
        offset += Program.REPEATED_ITEM;
      }
    }
    return PatternFault.TOO_COMPLEX.code();
  }

  private static long push(long vm, long top, long offset, long shortest, long tried, long depth) {
    Scratch.set(vm, top + ITEM, offset);
    Scratch.set(vm, top + SHORTEST, shortest);
    Scratch.set(vm, top + TRIED, tried);
    Scratch.set(vm, top + DEPTH, depth);
    return top + CHOICE_BYTES;
  }

  private static long longestEnd(
      long vm, long program, long offset, long item, long subject, long from) {
    long length = Strings.length(subject);
    long limit = Program.operation(item) == Program.OPTIONAL ? Math.min(from + 1, length) : length;
    long end =
        (Program.second(item) & Program.UNIVERSAL) != 0
            ? limit
            : endOfRun(program, Program.setOf(offset), subject, from, limit);
    Progress.add(vm, end - from);
    return end;
  }

  /** The first offset where the rest may match, or else where the repetition has to stop. */
  private static long nextLazyEnd(long vm, long program, long offset, long subject, long from) {
    long length = Strings.length(subject);
    long at = from;
    while (at < length
        && !accepts(program, Program.followersOf(offset), subject, at)
        && accepts(program, Program.setOf(offset), subject, at)) {
      at++;
    }
    Progress.add(vm, at - from);
    return at;
  }

  /** The next end to try for a choice. */
  private static long retry(long vm, long program, long offset, long subject, long choice) {
    long tried = Scratch.get(vm, choice + TRIED);
    if (Program.operation(Program.itemAt(program, offset)) == Program.LAZY) {
      return tried < Strings.length(subject)
              && accepts(program, Program.setOf(offset), subject, tried)
          ? nextLazyEnd(vm, program, offset, subject, tried + 1)
          : FAILED;
    }
    long shortest = Scratch.get(vm, choice + SHORTEST);
    for (long at = tried - 1; at >= shortest; at--) {
      if (accepts(program, Program.followersOf(offset), subject, at)) {
        return at;
      }
    }
    return FAILED;
  }

  /** Runs a frontier, a balance or a back reference; kept apart to leave the main loop small. */
  @Helper
  private static long stepRare(long vm, long program, long offset, long subject, long at) {
    long item = Program.itemAt(program, offset);
    if (Program.operation(item) == Program.BALANCE) {
      long end = endOfBalance(subject, at, Program.first(item), Program.second(item));
      Progress.add(vm, (end == FAILED ? Strings.length(subject) : end) - at);
      return end;
    } else if (Program.operation(item) == Program.BACK_REFERENCE) {
      return endOfRepeat(vm, subject, at, Program.first(item));
    }
    // There is a zero byte after the subject, and one is imagined before it.
    long set = Program.setOf(offset);
    long before = at == 0 ? 0 : Strings.byteAt(subject, at - 1);
    return !ByteSet.contains(program, set, before) && accepts(program, set, subject, at)
        ? at
        : FAILED;
  }

  private static long endOfBalance(long subject, long from, long opening, long closing) {
    long length = Strings.length(subject);
    if (from == length || Strings.byteAt(subject, from) != opening) {
      return FAILED;
    }
    long open = 1;
    for (long at = from + 1; at < length; at++) {
      long c = Strings.byteAt(subject, at);
      open += c == closing ? -1 : c == opening ? 1 : 0;
      if (open == 0) {
        return at + 1;
      }
    }
    return FAILED;
  }

  private static long endOfRepeat(long vm, long subject, long at, long capture) {
    long start = Captures.start(vm, capture);
    long count = Captures.end(vm, capture) - start;
    if (Word.below(Strings.length(subject) - at, count)) {
      return FAILED; // So does a position, whose count is negative.
    }
    long shared = PlainSearch.sharedLength(subject, start, subject, at, count);
    Progress.add(vm, shared);
    return shared == count ? at + count : FAILED;
  }
}
