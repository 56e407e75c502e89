package dev.perigee.lua.lib.string;

import dev.perigee.gc.memory.Header;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.Helper;
import dev.perigee.jit.guest.Pure;
import dev.perigee.jit.guest.ReturnsWord;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.heap.Vectors;

/** Makes a {@link Program} of a pattern: one pass forward to parse, one backward to look ahead. */
final class PatternCompiler {
  private PatternCompiler() {}

  /** With {@code mayAnchor} false, a leading '^' is an ordinary byte. */
  @Helper
  @Pure
  @ReturnsWord
  static long compile(long vm, long pattern, boolean mayAnchor) {
    long length = Strings.length(pattern);
    long size = sizeBound(pattern);
    Strings.checkLength(size);
    long program = Vectors.allocate(vm, Header.RAW_WORDS, (size - Header.BODY) / Long.BYTES);
    long at = mayAnchor && Strings.byteAt(pattern, 0) == '^' ? 1 : 0;
    Program.setField(program, Program.ANCHORED, at);
    Program.setField(program, Program.CAPTURE_COUNT, 0);
    Program.setField(program, Program.UNFINISHED, 0);
    long previous = 0;
    for (long offset = Program.ITEMS; ; ) {
      at =
          at < length
              ? parseItem(program, offset, pattern, at)
              : emit(program, offset, Program.ACCEPT, at);
      long item = Program.itemAt(program, offset);
      Program.setItem(program, offset, Program.linked(item, previous));
      if (Program.operation(item) <= Program.FAULT) {
        lookAhead(program, offset);
        return program;
      }
      previous = offset;
      offset += Program.size(item);
    }
  }

  private static long sizeBound(long pattern) {
    long length = Strings.length(pattern);
    long size = Program.ITEMS + (length + 1) * Program.SMALL_ITEM;
    for (long i = 0; i < length; i++) {
      long c = Strings.byteAt(pattern, i);
      if (c == '%' || c == '[' || c == '.') {
        size += ByteSet.BYTES;
      } else if (isQuantifier(c)) {
        size += 2 * ByteSet.BYTES;
      }
    }
    return size;
  }

  private static boolean isQuantifier(long c) {
    return c == '*' || c == '+' || c == '-' || c == '?';
  }

  private static long emit(long program, long offset, long item, long next) {
    Program.setItem(program, offset, item);
    return next;
  }

  /** Like each parsing method, writes one item and gives the offset of the pattern after it. */
  private static long parseItem(long program, long offset, long pattern, long at) {
    long length = Strings.length(pattern);
    long c = Strings.byteAt(pattern, at);
    long next = Strings.byteAt(pattern, at + 1);
    if (c == '(') {
      return emit(program, offset, open(program, next == ')'), at + (next == ')' ? 2 : 1));
    } else if (c == ')') {
      return emit(program, offset, close(program), at + 1);
    } else if (c == '$' && at + 1 == length) {
      return emit(program, offset, Program.AT_END, length);
    } else if (c == '%' && at + 1 == length) {
      return emit(program, offset, fault(PatternFault.ENDS_WITH_ESCAPE), length);
    } else if (c == '%' && next == 'b') {
      return emit(program, offset, balance(pattern, at + 2), at + 4);
    } else if (c == '%' && next == 'f') {
      return Strings.byteAt(pattern, at + 2) == '['
          ? parseSet(program, offset, pattern, at + 3, Program.FRONTIER)
          : emit(program, offset, fault(PatternFault.FRONTIER_WITHOUT_SET), length);
    } else if (c == '%' && Directive.isDigit(next)) {
      return emit(program, offset, backReference(program, next - '0'), at + 2);
    }
    return parseQuantifier(program, offset, pattern, parseSingle(program, offset, pattern, at));
  }

  private static long fault(PatternFault fault) {
    return Program.faultItem(fault.code());
  }

  private static long open(long program, boolean position) {
    long index = Program.field(program, Program.CAPTURE_COUNT);
    if (index == Captures.MAX_COUNT) {
      return fault(PatternFault.TOO_MANY_CAPTURES);
    }
    Program.setField(program, Program.CAPTURE_COUNT, index + 1);
    if (position) {
      return Program.item(Program.POSITION, index, 0);
    }
    toggleOpen(program, index);
    return Program.item(Program.OPEN, index, 0);
  }

  private static long close(long program) {
    long open = Program.field(program, Program.UNFINISHED);
    if (open == 0) {
      return fault(PatternFault.NO_OPEN_CAPTURE);
    }
    long innermost = Long.SIZE - 1 - Long.numberOfLeadingZeros(open);
    toggleOpen(program, innermost);
    return Program.item(Program.CLOSE, innermost, 0);
  }

  private static void toggleOpen(long program, long index) {
    long open = Program.field(program, Program.UNFINISHED);
    Program.setField(program, Program.UNFINISHED, open ^ 1L << index);
  }

  private static long balance(long pattern, long at) {
    if (at + 1 >= Strings.length(pattern)) {
      return fault(PatternFault.SHORT_BALANCE);
    }
    return Program.item(
        Program.BALANCE, Strings.byteAt(pattern, at), Strings.byteAt(pattern, at + 1));
  }

  private static long backReference(long program, long digit) {
    boolean exists = Word.below(digit - 1, Program.field(program, Program.CAPTURE_COUNT));
    return exists && !Captures.isUnfinished(program, digit - 1)
        ? Program.item(Program.BACK_REFERENCE, digit - 1, 0)
        : Program.faultItem(PatternFault.NO_SUCH_CAPTURE.code(digit));
  }

  /** Parses what matches one byte. */
  private static long parseSingle(long program, long offset, long pattern, long at) {
    long c = Strings.byteAt(pattern, at);
    long set = Program.setOf(offset);
    if (c == '[') {
      return parseSet(program, offset, pattern, at + 1, Program.ONE_OF);
    } else if (c == '.') {
      ByteSet.fill(program, set, true);
      return emit(program, offset, Program.item(Program.ONE_OF, 0, Program.UNIVERSAL), at + 1);
    } else if (c != '%') {
      return emit(program, offset, Program.item(Program.BYTE, c, 0), at + 1);
    }
    long escaped = Strings.byteAt(pattern, at + 1);
    if (!ByteSet.namesClass(escaped)) {
      return emit(program, offset, Program.item(Program.BYTE, escaped, 0), at + 2);
    }
    ByteSet.fill(program, set, false);
    ByteSet.addEscape(program, set, escaped);
    return emit(program, offset, Program.ONE_OF, at + 2);
  }

  /** Starts after the '['. */
  @Helper
  private static long parseSet(long program, long offset, long pattern, long from, int operation) {
    boolean negated = Strings.byteAt(pattern, from) == '^';
    long start = negated ? from + 1 : from;
    long end = endOfSet(pattern, start);
    if (end >= Strings.length(pattern)) {
      return emit(program, offset, fault(PatternFault.UNCLOSED_SET), Strings.length(pattern));
    }
    long set = Program.setOf(offset);
    ByteSet.fill(program, set, false);
    for (long at = start; at < end; at++) {
      long low = Strings.byteAt(pattern, at);
      if (low == '%') {
        ByteSet.addEscape(program, set, Strings.byteAt(pattern, ++at));
        continue;
      } else if (at + 2 < end && Strings.byteAt(pattern, at + 1) == '-') {
        at += 2;
      }
      for (long c = Strings.byteAt(pattern, at); c >= low; c--) {
        ByteSet.add(program, set, c);
      }
    }
    if (negated) {
      ByteSet.invert(program, set);
    }
    return emit(program, offset, operation, end + 1);
  }

  /** The offset of the first ']' that is neither escaped nor first; past the pattern if none is. */
  private static long endOfSet(long pattern, long start) {
    long at = start;
    while (at < Strings.length(pattern) && (at == start || Strings.byteAt(pattern, at) != ']')) {
      at += Strings.byteAt(pattern, at) == '%' ? 2 : 1;
    }
    return at;
  }

  /** Rewrites the item if a quantifier follows it. */
  private static long parseQuantifier(long program, long offset, long pattern, long at) {
    long c = Strings.byteAt(pattern, at);
    if (!isQuantifier(c)) {
      return at;
    }
    long single = Program.itemAt(program, offset);
    if (Program.operation(single) == Program.BYTE) {
      ByteSet.fill(program, Program.setOf(offset), false);
      ByteSet.add(program, Program.setOf(offset), Program.first(single));
    }
    int operation = c == '?' ? Program.OPTIONAL : c == '-' ? Program.LAZY : Program.GREEDY;
    long item = Program.item(operation, c == '+' ? 1 : 0, Program.second(single));
    return emit(program, offset, item, at + 1);
  }

  /** Works back from the last item, keeping the first bytes of the rest in the program's field. */
  @Helper
  private static void lookAhead(long program, long last) {
    long leadingRun = 0;
    boolean refersBack = false;
    for (long offset = last; offset != 0; ) {
      long item = Program.itemAt(program, offset);
      int operation = Program.operation(item);
      if (operation >= Program.OPTIONAL) {
        noteFollowers(program, offset, item);
      }
      if (operation < Program.OPEN || operation > Program.POSITION) {
        prependFirstBytes(program, offset, item);
        leadingRun = operation >= Program.GREEDY ? Program.setOf(offset) : 0;
      }
      refersBack |= operation == Program.BACK_REFERENCE;
      offset = Program.previous(item);
    }
    Program.setField(program, Program.LEADING_RUN, refersBack ? 0 : leadingRun);
  }

  private static void noteFollowers(long program, long offset, long item) {
    long followers = Program.followersOf(offset);
    ByteSet.fill(program, followers, false);
    ByteSet.addAll(program, followers, Program.FIRST_BYTES);
    if (ByteSet.areDisjoint(program, followers, Program.setOf(offset))) {
      Program.setItem(program, offset, item | Program.item(0, 0, Program.POSSESSIVE));
    }
  }

  private static void prependFirstBytes(long program, long offset, long item) {
    int operation = Program.operation(item);
    if (operation < Program.OPTIONAL || Program.first(item) > 0) {
      boolean anything = operation <= Program.FAULT || operation == Program.BACK_REFERENCE;
      ByteSet.fill(program, Program.FIRST_BYTES, anything);
    }
    if (operation >= Program.ONE_OF) {
      ByteSet.addAll(program, Program.FIRST_BYTES, Program.setOf(offset));
    } else if (operation == Program.BYTE || operation == Program.BALANCE) {
      ByteSet.add(program, Program.FIRST_BYTES, Program.first(item));
    }
  }
}
