package dev.perigee.lua.nodes;

import dev.perigee.gc.memory.Word;
import dev.perigee.gc.stack.Frame;
import dev.perigee.jit.guest.HeapConstant;
import dev.perigee.lua.bytecode.Constant;
import dev.perigee.lua.heap.Kind;
import dev.perigee.lua.runtime.ScriptFunction;
import org.jspecify.annotations.Nullable;

/** A register or a literal. */
final class Operand {
  private static final int WORD = -1;
  private static final int WIDE_INTEGER = -2;
  private static final int STRING = -3;

  private final int register;
  private final long bits;
  private final @Nullable HeapConstant string;

  private Operand(int register, long bits, @Nullable HeapConstant string) {
    this.register = register;
    this.bits = bits;
    this.string = string;
  }

  static Operand of(ScriptFunction function, int operand) {
    if (operand >= 0) {
      return new Operand(ScriptNode.register(operand), 0, null);
    }
    Constant constant = function.prototype().constants().get(~operand);
    if (constant instanceof Constant.Text) {
      return new Operand(STRING, 0, function.string(~operand));
    } else if (constant instanceof Constant.Int(long value)) {
      return Word.fitsSmall(value)
          ? new Operand(WORD, Word.ofSmallInteger(value), null)
          : new Operand(WIDE_INTEGER, value, null);
    } else if (constant instanceof Constant.Real(double value)) {
      return new Operand(WORD, Word.ofFloat(Word.canonical(value)), null);
    }
    return new Operand(
        WORD, constant instanceof Constant.Bool(boolean b) ? Word.ofBoolean(b) : Word.NIL, null);
  }

  long get(long vm, long frame) {
    if (register >= 0) {
      return Frame.get(frame, register);
    } else if (string != null) {
      return string.get(vm);
    }
    return register == WORD ? bits : Word.ofInteger(vm, bits);
  }

  /** The literal, if it is a short string. */
  @Nullable HeapConstant name() {
    return string != null && string.object().kind() == Kind.SHORT_STRING ? string : null;
  }

  /** Whether it is a literal that equals only the same word. */
  boolean isUnique() {
    return name() != null || register == WORD && Word.below(bits, Word.FLOAT_OFFSET);
  }
}
