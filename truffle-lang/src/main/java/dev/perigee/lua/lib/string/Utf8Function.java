package dev.perigee.lua.lib.string;

import com.oracle.truffle.api.CompilerDirectives;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.Control;
import dev.perigee.jit.guest.HeapConstant;
import dev.perigee.jit.guest.InstructionNode;
import dev.perigee.lua.builtins.BuiltinNode;
import dev.perigee.lua.heap.Conversions;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.heap.ValueLists;
import dev.perigee.lua.parser.Utf8Encoding;
import dev.perigee.lua.runtime.Builtin;
import dev.perigee.lua.runtime.BuiltinFunction;

/** The functions of the {@code utf8} library. */
enum Utf8Function implements Builtin {
  CHAR,
  CODEPOINT,
  CODES,
  LEN,
  OFFSET,
  /** The two functions that {@code codes} returns. */
  STRICT_STEP,
  LAX_STEP;

  private static final String INVALID_CODE = "invalid UTF-8 code";

  @Override
  public InstructionNode[] build(BuiltinFunction function) {
    BuiltinNode node =
        switch (this) {
          case CHAR -> new Char(function);
          case CODEPOINT -> new CodePoint(function);
          case CODES -> new Codes(function);
          case LEN -> new Length(function);
          case OFFSET -> new Offset(function);
          case STRICT_STEP, LAX_STEP -> new Step(function, this == LAX_STEP);
        };
    return node.alone();
  }

  private static final class Char extends StringNode {
    Char(BuiltinFunction function) {
      super(function);
    }

    @Override
    public boolean isRepeatable() {
      return true;
    }

    @Override
    public int execute(long vm, long frame) {
      long string = Utf8.encodeList(vm);
      if (string == Word.NIL) {
        CompilerDirectives.transferToInterpreter();
        throw badCode(vm, Utf8.MAX_CODE);
      }
      return result(vm, string);
    }
  }

  private static final class CodePoint extends StringNode {
    private static final int ONE = SUBCLASS_PATH;
    private static final int RANGE = SUBCLASS_PATH << 1;

    CodePoint(BuiltinFunction function) {
      super(function);
    }

    @Override
    public int execute(long vm, long frame) {
      long string = string(vm, 0);
      long length = Strings.length(string);
      long first = Offsets.absolute(integer(vm, 1, 1), length);
      long last = Offsets.absolute(integer(vm, 2, first), length);
      boolean lax = Word.isTruthy(argument(vm, 3));
      require(first >= 1, 1, "out of bounds");
      require(last <= length, 2, "out of bounds");
      if (mayEnter(ONE) && first == last) {
        enter(ONE);
        long code = Utf8.decode(string, first - 1, lax);
        require(code != Utf8.INVALID, INVALID_CODE);
        return result(vm, Word.ofSmallInteger(code));
      }
      enter(RANGE);
      requireRoom(last - first + 1);
      require(Utf8.count(string, first - 1, last, lax) >= 0, INVALID_CODE);
      Utf8.decodeToList(vm, string, first - 1, last);
      return Control.RETURN;
    }
  }

  private static final class Codes extends StringNode {
    private final HeapConstant strictStep;
    private final HeapConstant laxStep;

    Codes(BuiltinFunction function) {
      super(function);
      strictStep = context.closure(STRICT_STEP);
      laxStep = context.closure(LAX_STEP);
    }

    @Override
    public int execute(long vm, long frame) {
      long string = string(vm, 0);
      require(!Utf8.isContinuation(string, 0), 0, INVALID_CODE);
      long step = Word.isTruthy(argument(vm, 1)) ? laxStep.get(vm) : strictStep.get(vm);
      ValueLists.set(vm, step, string, Word.ofSmallInteger(0));
      return Control.RETURN;
    }
  }

  private static final class Step extends StringNode {
    private final boolean lax;

    Step(BuiltinFunction function, boolean lax) {
      super(function);
      this.lax = lax;
    }

    @Override
    public int execute(long vm, long frame) {
      long string = string(vm, 0);
      long length = Strings.length(string);
      long previous = previousPosition(vm);
      long at = Word.below(previous, length) ? Utf8.skipContinuations(string, previous) : length;
      if (at == length) {
        return noResult(vm);
      }
      long code = Utf8.decode(string, at, lax);
      require(
          code != Utf8.INVALID && !Utf8.isContinuation(string, at + Utf8Encoding.sizeOf(code)),
          INVALID_CODE);
      return results(vm, Word.ofSmallInteger(at + 1), Word.ofSmallInteger(code));
    }

    /** What is no integer counts as 0. */
    private long previousPosition(long vm) {
      if (isInteger(vm, 1)) {
        return Word.asInteger(argument(vm, 1));
      }
      long number = integral(vm, argument(vm, 1));
      return number == Word.NIL ? 0 : Conversions.toInteger(number);
    }
  }

  private static final class Length extends StringNode {
    private static final int INVALID = SUBCLASS_PATH;

    Length(BuiltinFunction function) {
      super(function);
    }

    @Override
    public int execute(long vm, long frame) {
      long string = string(vm, 0);
      long length = Strings.length(string);
      long from = Offsets.absolute(integer(vm, 1, 1), length) - 1;
      long to = Offsets.absolute(integer(vm, 2, -1), length);
      require(Word.below(from, length + 1), 1, "initial position out of bounds");
      require(to <= length, 2, "final position out of bounds");
      long count = Utf8.count(string, from, to, Word.isTruthy(argument(vm, 3)));
      if (count < 0) {
        enter(INVALID);
        return results(vm, Word.NIL, Word.ofSmallInteger(~count + 1));
      }
      return result(vm, Word.ofSmallInteger(count));
    }
  }

  private static final class Offset extends StringNode {
    Offset(BuiltinFunction function) {
      super(function);
    }

    @Override
    public int execute(long vm, long frame) {
      long string = string(vm, 0);
      long length = Strings.length(string);
      long n = integer(vm, 1);
      long from = Offsets.absolute(integer(vm, 2, n >= 0 ? 1 : length + 1), length) - 1;
      require(Word.below(from, length + 1), 2, "position out of bounds");
      require(
          n == 0 || !Utf8.isContinuation(string, from), "initial position is a continuation byte");
      long at = Utf8.move(string, from, n > 0 ? n - 1 : n);
      return result(vm, at == Utf8.INVALID ? Word.NIL : Word.ofSmallInteger(at + 1));
    }
  }
}
