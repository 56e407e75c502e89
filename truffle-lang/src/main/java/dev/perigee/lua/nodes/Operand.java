package dev.perigee.lua.nodes;

import com.oracle.truffle.api.CompilerDirectives;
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
  private final @Nullable HeapConstant object;

  private Operand(int register, long bits, @Nullable HeapConstant object) {
    this.register = register;
    this.bits = bits;
    this.object = object;
  }

  static Operand of(ScriptFunction function, int operand) {
    if (operand >= 0) {
      return new Operand(ScriptNode.register(operand), 0, null);
    }
    Constant constant = function.prototype().constants().get(~operand);
    if (constant instanceof Constant.Text) {
      return new Operand(STRING, 0, function.literal(~operand));
    } else if (constant instanceof Constant.Int(long value) && !Word.fitsSmall(value)) {
      return new Operand(WIDE_INTEGER, value, function.literal(~operand));
    }
    return new Operand(WORD, function.context().space().literals().create(constant), null);
  }

  long get(long vm, long frame) {
    if (register >= 0) {
      return Frame.get(frame, register);
    } else if (register == WIDE_INTEGER && !CompilerDirectives.inInterpreter()) {
      // The number folds into the code, which a load from its box would not.
      return Word.ofInteger(vm, bits);
    }
    return object != null ? object.get(vm) : bits;
  }

  /** The literal, if it is a short string. */
  @Nullable HeapConstant name() {
    return object != null && object.object().kind() == Kind.SHORT_STRING ? object : null;
  }

  /** Whether it is a literal that equals only the same word. */
  boolean isUnique() {
    return name() != null || register == WORD && Word.below(bits, Word.FLOAT_OFFSET);
  }
}
