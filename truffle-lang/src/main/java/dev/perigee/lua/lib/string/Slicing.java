package dev.perigee.lua.lib.string;

import com.oracle.truffle.api.CompilerDirectives;
import com.oracle.truffle.api.nodes.ExplodeLoop;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.Control;
import dev.perigee.jit.guest.Helper;
import dev.perigee.jit.guest.InstructionNode;
import dev.perigee.jit.guest.Pure;
import dev.perigee.jit.guest.ReturnsWord;
import dev.perigee.jit.guest.Transfer;
import dev.perigee.lua.builtins.BuiltinNode;
import dev.perigee.lua.heap.Conversions;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.heap.ValueLists;
import dev.perigee.lua.nodes.ValueProfile;
import dev.perigee.lua.runtime.Builtin;
import dev.perigee.lua.runtime.BuiltinFunction;

/** The functions that take a string apart, and {@code string.char}. */
enum Slicing implements Builtin {
  LEN,
  SUB,
  BYTE,
  CHAR;

  private static final int MAX_BYTE = 255;

  @Override
  public InstructionNode[] build(BuiltinFunction function) {
    BuiltinNode node =
        switch (this) {
          case LEN -> new Length(function);
          case SUB -> new Sub(function);
          case BYTE -> new Bytes(function);
          case CHAR -> new Char(function);
        };
    return node.alone();
  }

  private static final class Length extends StringNode {
    Length(BuiltinFunction function) {
      super(function);
    }

    @Override
    public int execute(long vm, long frame) {
      return result(vm, Word.ofSmallInteger(Strings.length(string(vm, 0))));
    }
  }

  private static final class Sub extends StringNode {
    private static final int ONE_BYTE = SUBCLASS_PATH;
    private static final int RANGE = SUBCLASS_PATH << 1;

    Sub(BuiltinFunction function) {
      super(function);
    }

    @Override
    public boolean isRepeatable() {
      return true;
    }

    @Override
    public int execute(long vm, long frame) {
      long string = string(vm, 0);
      long length = Strings.length(string);
      long first = integer(vm, 1);
      long last = integer(vm, 2, -1);
      if (mayEnter(ONE_BYTE) && first == last && Word.below(first - 1, length)) {
        enter(ONE_BYTE);
        return result(vm, Strings.ofByte(vm, Strings.byteAt(string, first - 1)));
      }
      enter(RANGE);
      long to = Offsets.end(last, length);
      long from = Math.min(Offsets.start(first, length), to);
      return result(vm, Strings.substring(vm, string, from, to));
    }
  }

  private static final class Bytes extends StringNode {
    private static final int ONE_BYTE = SUBCLASS_PATH;
    private static final int NO_BYTE = SUBCLASS_PATH << 1;
    private static final int FROM_THE_END = SUBCLASS_PATH << 2;

    private final ValueProfile counts = new ValueProfile();

    Bytes(BuiltinFunction function) {
      super(function);
    }

    @Override
    public int execute(long vm, long frame) {
      long string = string(vm, 0);
      long length = Strings.length(string);
      long first = integer(vm, 1, 1);
      if (has(vm, 2)) {
        return range(vm, string, Offsets.start(first, length), Offsets.end(integer(vm, 2), length));
      }
      long index = first - 1;
      if (!Word.below(index, length)) {
        if (first >= 0 || first < -length) {
          enter(NO_BYTE);
          return noResult(vm);
        }
        enter(FROM_THE_END);
        index = length + first;
      }
      enter(ONE_BYTE);
      return result(vm, Word.ofSmallInteger(Strings.byteAt(string, index)));
    }

    private int range(long vm, long string, long from, long to) {
      long count = counts.of(Math.max(to - from, 0));
      requireRoom(count);
      if (ValueLists.isUnrolled(count)) {
        list(vm, string, from, count);
      } else {
        listMany(vm, string, from, count);
      }
      return Control.RETURN;
    }

    @ExplodeLoop
    private static void list(long vm, long string, long from, long count) {
      for (long i = 0; i < count; i++) {
        Transfer.set(vm, i, Word.ofSmallInteger(Strings.byteAt(string, from + i)));
      }
      Transfer.setCount(vm, count);
    }

    @Helper
    private static void listMany(long vm, long string, long from, long count) {
      list(vm, string, from, count);
    }
  }

  private static final class Char extends StringNode {
    private static final int ONE_BYTE = SUBCLASS_PATH;
    private static final int LIST = SUBCLASS_PATH << 1;

    Char(BuiltinFunction function) {
      super(function);
    }

    @Override
    public int execute(long vm, long frame) {
      if (mayEnter(ONE_BYTE) && Transfer.count(vm) == 1) {
        enter(ONE_BYTE);
        long code = integer(vm, 0);
        require(Word.below(code, MAX_BYTE + 1), 0, "value out of range");
        return result(vm, Strings.ofByte(vm, code));
      }
      enter(LIST);
      long string = ofList(vm);
      if (string == Word.NIL) {
        CompilerDirectives.transferToInterpreter();
        throw badCode(vm, MAX_BYTE);
      }
      return result(vm, string);
    }

    @Helper
    @Pure
    @ReturnsWord
    private static long ofList(long vm) {
      long count = Transfer.count(vm);
      long string = Strings.allocate(vm, count);
      for (long i = 0; i < count; i++) {
        long code = integral(vm, Transfer.get(vm, i));
        if (code == Word.NIL || Word.below(MAX_BYTE, Conversions.toInteger(code))) {
          return Word.NIL;
        }
        Strings.setByte(string, i, Conversions.toInteger(code));
      }
      return Strings.finish(vm, string);
    }
  }
}
