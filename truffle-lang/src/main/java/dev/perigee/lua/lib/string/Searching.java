package dev.perigee.lua.lib.string;

import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.Control;
import dev.perigee.jit.guest.InstructionNode;
import dev.perigee.lua.builtins.BuiltinNode;
import dev.perigee.lua.heap.Cells;
import dev.perigee.lua.heap.Closures;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.runtime.Builtin;
import dev.perigee.lua.runtime.BuiltinFunction;

/** {@code string.find}, {@code match} and {@code gmatch}. */
enum Searching implements Builtin {
  FIND,
  MATCH,
  GMATCH,
  /** The function that {@code gmatch} returns. */
  GMATCH_STEP;

  // The upvalues of GMATCH_STEP.
  private static final int SUBJECT = 0;
  private static final int PATTERN = 1;

  /** The end of the previous match or, before the first, the inverted offset to start from. */
  private static final int PROGRESS = 2;

  @Override
  public InstructionNode[] build(BuiltinFunction function) {
    BuiltinNode node =
        switch (this) {
          case FIND -> new Find(function);
          case MATCH -> new First(function);
          case GMATCH -> new All(function);
          case GMATCH_STEP -> new Step(function);
        };
    return node.alone();
  }

  private abstract static class Search extends StringNode {
    static final int FOUND = SUBCLASS_PATH;
    static final int MISSING = SUBCLASS_PATH << 1;

    final CaptureList captures = new CaptureList(context);

    Search(BuiltinFunction function) {
      super(function);
    }

    /** From the third argument; one past the end stands for all that lie beyond it. */
    final long startOffset(long vm, long subject) {
      long length = Strings.length(subject);
      return Math.min(Offsets.start(integer(vm, 2, 1), length), length + 1);
    }

    final boolean isFound(long match) {
      if (match >= 0) {
        enter(FOUND);
        return true;
      }
      PatternFault.check(context, match);
      enter(MISSING);
      return false;
    }
  }

  private static final class Find extends Search {
    private static final int PLAIN = SUBCLASS_PATH << 2;
    private static final int SPECIAL = SUBCLASS_PATH << 3;

    Find(BuiltinFunction function) {
      super(function);
    }

    @Override
    public int execute(long vm, long frame) {
      long subject = string(vm, 0);
      long pattern = string(vm, 1);
      long from = startOffset(vm, subject);
      if (Word.isTruthy(argument(vm, 3)) || !PlainSearch.hasSpecials(pattern)) {
        enter(PLAIN);
        long match = PlainSearch.find(vm, subject, pattern, from);
        return isFound(match) ? positions(vm, match) : result(vm, Word.NIL);
      }
      enter(SPECIAL);
      long program = PatternCache.programOf(vm, pattern, true);
      long match = Matcher.search(vm, program, subject, from, -1);
      if (!isFound(match)) {
        return result(vm, Word.NIL);
      }
      long count = captures.count(program);
      positions(vm, match);
      if (count > 0) {
        CaptureList.setFrom(vm, 2, subject, count);
      }
      return Control.RETURN;
    }

    private static int positions(long vm, long match) {
      return results(
          vm, Word.ofSmallInteger(Match.start(match) + 1), Word.ofSmallInteger(Match.end(match)));
    }
  }

  private static final class First extends Search {
    First(BuiltinFunction function) {
      super(function);
    }

    @Override
    public int execute(long vm, long frame) {
      long subject = string(vm, 0);
      long pattern = string(vm, 1);
      long from = startOffset(vm, subject);
      long program = PatternCache.programOf(vm, pattern, true);
      long match = Matcher.search(vm, program, subject, from, -1);
      if (!isFound(match)) {
        return result(vm, Word.NIL);
      }
      CaptureList.set(vm, subject, match, captures.count(program));
      return Control.RETURN;
    }
  }

  private static final class All extends Search {
    private final int step;

    All(BuiltinFunction function) {
      super(function);
      step = context.function(GMATCH_STEP).entrySlot();
    }

    @Override
    public int execute(long vm, long frame) {
      long subject = string(vm, 0);
      long pattern = string(vm, 1);
      long from = startOffset(vm, subject);
      long iterator = Closures.allocate(vm, step, PROGRESS + 1, true);
      Closures.initCell(iterator, SUBJECT, Cells.of(vm, subject));
      Closures.initCell(iterator, PATTERN, Cells.of(vm, pattern));
      Closures.initCell(iterator, PROGRESS, Cells.of(vm, Word.ofSmallInteger(~from)));
      return result(vm, iterator);
    }
  }

  private static final class Step extends Search {
    Step(BuiltinFunction function) {
      super(function);
    }

    @Override
    public boolean isRepeatable() {
      return true;
    }

    @Override
    public int execute(long vm, long frame) {
      long subject = Cells.get(cell(frame, SUBJECT));
      long pattern = Cells.get(cell(frame, PATTERN));
      long progress = Cells.get(cell(frame, PROGRESS));
      // The debug library can put anything in an upvalue.
      require(
          Values.isString(subject) && Values.isString(pattern) && Word.isSmallInteger(progress),
          "invalid state of 'gmatch' iterator");
      long end = Word.asInteger(progress);
      long program = PatternCache.programOf(vm, pattern, false);
      long match = Matcher.search(vm, program, subject, Math.max(end, ~end), Math.max(end, -1));
      if (!isFound(match)) {
        return noResult(vm);
      }
      CaptureList.set(vm, subject, match, captures.count(program));
      Cells.set(vm, cell(frame, PROGRESS), Word.ofSmallInteger(Match.end(match)));
      return Control.RETURN;
    }
  }
}
