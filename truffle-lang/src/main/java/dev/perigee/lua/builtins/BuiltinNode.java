package dev.perigee.lua.builtins;

import com.oracle.truffle.api.CompilerDirectives;
import dev.perigee.gc.memory.Word;
import dev.perigee.gc.stack.Frame;
import dev.perigee.jit.guest.Control;
import dev.perigee.jit.guest.GuestFunction;
import dev.perigee.jit.guest.HeapConstant;
import dev.perigee.jit.guest.InstructionNode;
import dev.perigee.jit.guest.Transfer;
import dev.perigee.jit.ir.Reason;
import dev.perigee.lua.heap.Closures;
import dev.perigee.lua.heap.Concatenation;
import dev.perigee.lua.heap.Conversions;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.heap.ValueLists;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.runtime.BuiltinFunction;
import dev.perigee.lua.runtime.LuaContext;

/**
 * The first, and usually the only, instruction of a builtin. It reads its arguments from the
 * transfer area through the checks here, which compile for the types that they have seen; then it
 * stores to memory, if it does; then it returns.
 */
public abstract class BuiltinNode extends InstructionNode {
  /** The first path that a subclass may use. */
  protected static final int SUBCLASS_PATH = 1 << 17;

  /** A number has been given as a string. */
  private static final int NUMERAL = 1 << 16;

  /** Four paths for each of the first arguments; later ones share theirs. */
  private static final int INTEGER = 1;

  private static final int FLOAT = 2;
  private static final int ABSENT = 4;
  private static final int PRESENT = 8;

  protected final BuiltinFunction function;
  protected final LuaContext context;

  protected BuiltinNode(BuiltinFunction function) {
    this.function = function;
    context = function.context();
  }

  @Override
  public final String explain(Reason reason) {
    return reason.action() == Reason.Action.KEEP
        ? "an error in a library function, or a rare case that is left to the interpreter"
        : "a library function given a new kind or number of arguments";
  }

  @Override
  public boolean takesValues() {
    return true;
  }

  /** The nodes of a builtin that has only this one. */
  public final InstructionNode[] alone() {
    return new InstructionNode[] {this};
  }

  private static int path(int path, int index) {
    return path << (index & 3) * 4;
  }

  /** An argument, or nil. Indices count from 0 and must be constants. */
  protected static long argument(long vm, int index) {
    return ValueLists.at(vm, index);
  }

  /** An argument, or {@link Word#NONE}, for {@link Checks}. */
  protected static long exactArgument(long vm, int index) {
    return index < Transfer.count(vm) ? Transfer.get(vm, index) : Word.NONE;
  }

  /** Whether an optional argument is there and not nil. */
  protected final boolean has(long vm, int index) {
    if (argument(vm, index) == Word.NIL) {
      enter(path(ABSENT, index));
      return false;
    }
    enter(path(PRESENT, index));
    return true;
  }

  protected final long any(long vm, int index) {
    if (index >= Transfer.count(vm)) {
      CompilerDirectives.transferToInterpreter();
      return Checks.any(context, index, Word.NONE);
    }
    return Transfer.get(vm, index);
  }

  /** Whether an argument is of the integer subtype. */
  protected final boolean isInteger(long vm, int index) {
    if (Word.isInteger(argument(vm, index))) {
      enter(path(INTEGER, index));
      return true;
    }
    enter(path(FLOAT, index));
    return false;
  }

  protected final long integer(long vm, int index) {
    long value = argument(vm, index);
    if (isInteger(vm, index)) {
      return Word.asInteger(value);
    } else if (Word.isFloat(value) && Conversions.isIntegral(value)) {
      return Conversions.toInteger(value);
    }
    long spelled = spelledNumber(vm, value);
    if (spelled != Word.NIL && Conversions.isIntegral(spelled)) {
      return Conversions.toInteger(spelled);
    }
    CompilerDirectives.transferToInterpreter();
    return Checks.integer(context, index, exactArgument(vm, index));
  }

  protected final long integer(long vm, int index, long otherwise) {
    return has(vm, index) ? integer(vm, index) : otherwise;
  }

  protected final double number(long vm, int index) {
    long value = argument(vm, index);
    if (mayEnter(path(FLOAT, index)) && Word.isFloat(value)) {
      enter(path(FLOAT, index));
      return Word.asFloat(value);
    } else if (isInteger(vm, index)) {
      return Word.asInteger(value);
    }
    long spelled = spelledNumber(vm, value);
    if (spelled != Word.NIL) {
      return Values.toFloat(spelled);
    }
    CompilerDirectives.transferToInterpreter();
    return Values.toFloat(Checks.number(context, index, exactArgument(vm, index)));
  }

  /** The number that a string spells, or nil. */
  private long spelledNumber(long vm, long value) {
    if (!Values.isString(value)) {
      return Word.NIL;
    }
    enter(NUMERAL);
    return Conversions.toNumber(vm, value);
  }

  protected final long string(long vm, int index) {
    long value = argument(vm, index);
    if (Values.isString(value)) {
      return value;
    }
    enter(path(INTEGER, index));
    if (Values.isNumber(value)) {
      return Concatenation.ofNumber(vm, value);
    }
    CompilerDirectives.transferToInterpreter();
    return Checks.string(context, index, exactArgument(vm, index));
  }

  protected final long table(long vm, int index) {
    long value = argument(vm, index);
    if (!Values.isTable(value)) {
      CompilerDirectives.transferToInterpreter();
      throw Checks.wrongType(context, index, "table", exactArgument(vm, index));
    }
    return value;
  }

  protected final long thread(long vm, int index) {
    long value = argument(vm, index);
    if (!Values.isThread(value)) {
      CompilerDirectives.transferToInterpreter();
      throw Checks.wrongType(context, index, "thread", exactArgument(vm, index));
    }
    return value;
  }

  /** For constructors: a string that is the same constant as a literal, so comparisons fold. */
  protected final HeapConstant literal(String text) {
    long string = Strings.of(context.vm(), text);
    function.retain(string);
    return context.space().constants().of(string);
  }

  /** Raises "bad argument" unless the condition holds. */
  protected final void require(boolean condition, int index, String problem) {
    if (!condition) {
      CompilerDirectives.transferToInterpreter();
      throw Checks.badArgument(context, index, problem);
    }
  }

  /** The cell of one of the running closure's upvalues. */
  protected static long cell(long frame, int index) {
    return Closures.cell(Frame.get(frame, GuestFunction.CLOSURE_REGISTER), index);
  }

  protected static int result(long vm, long value) {
    ValueLists.set(vm, value);
    return Control.RETURN;
  }

  protected static int results(long vm, long first, long second) {
    ValueLists.set(vm, first, second);
    return Control.RETURN;
  }
}
