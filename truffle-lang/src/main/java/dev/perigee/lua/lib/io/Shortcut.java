package dev.perigee.lua.lib.io;

import dev.perigee.gc.memory.Memory;
import dev.perigee.gc.memory.Region;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.Control;
import dev.perigee.jit.guest.GuestFunction;
import dev.perigee.jit.guest.HeapConstant;
import dev.perigee.jit.guest.Helper;
import dev.perigee.jit.guest.InstructionNode;
import dev.perigee.jit.guest.ReturnsWord;
import dev.perigee.jit.guest.Transfer;
import dev.perigee.lua.builtins.BuiltinNode;
import dev.perigee.lua.builtins.JavaBuiltin;
import dev.perigee.lua.heap.Cells;
import dev.perigee.lua.heap.Tables;
import dev.perigee.lua.heap.Userdata;
import dev.perigee.lua.heap.ValueLists;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.runtime.Builtin;
import dev.perigee.lua.runtime.BuiltinFunction;

/**
 * A function that reads or writes. Its node compiles, and serves the calls for which a stream's
 * buffer is enough. It hands the others to the general function, whose frame Lua does not see.
 *
 * @param defaultSlot the slot of the default handle that {@code io.read} or {@code io.write} uses
 */
record Shortcut(Kind kind, JavaBuiltin general, int defaultSlot) implements Builtin {
  /** For a method, whose handle is its first argument. */
  static final int NO_DEFAULT = 0;

  enum Kind {
    READ,
    WRITE,
    /** The general function gets the closure's upvalues as arguments; see {@link LineIterator}. */
    NEXT_LINE
  }

  /** A shortcut if the function is hidden, and otherwise the function itself. */
  static Builtin before(JavaBuiltin function, boolean writes, int defaultSlot) {
    return function.style() == Style.HIDDEN
        ? new Shortcut(writes ? Kind.WRITE : Kind.READ, function, defaultSlot)
        : function;
  }

  @Override
  public String name() {
    return general.name();
  }

  @Override
  public Style style() {
    return Style.INLINED;
  }

  @Override
  public int registerCount() {
    return GuestFunction.CLOSURE_REGISTER + 1;
  }

  @Override
  public InstructionNode[] build(BuiltinFunction function) {
    return new Attempt(function, this).alone();
  }

  /** The buffer of an open handle, or nil for any other value. */
  private static long bufferOf(long vm, long handle) {
    return Values.isUserdata(handle) ? Userdata.storage(vm, handle) : Word.NIL;
  }

  private static long handle(long vm, long defaultSlot) {
    return defaultSlot == NO_DEFAULT
        ? ValueLists.at(vm, 0)
        : Memory.loadValue(vm, defaultSlot, Region.RAW);
  }

  @Helper
  @ReturnsWord
  private static long write(long vm, long defaultSlot) {
    long handle = handle(vm, defaultSlot);
    long buffer = bufferOf(vm, handle);
    long first = defaultSlot == NO_DEFAULT ? 1 : 0;
    return buffer != Word.NIL && Buffers.append(vm, buffer, first) ? handle : Word.NIL;
  }

  @Helper
  @ReturnsWord
  private static long read(long vm, long defaultSlot) {
    long first = defaultSlot == NO_DEFAULT ? 1 : 0;
    long count = Transfer.count(vm) - first;
    return readOne(vm, handle(vm, defaultSlot), count, ValueLists.at(vm, first));
  }

  @Helper
  @ReturnsWord
  private static long nextLine(long vm, long handle, long formats) {
    return Values.isTable(formats)
        ? readOne(vm, handle, Tables.length(vm, formats), Tables.getInteger(vm, formats, 1))
        : Word.NIL;
  }

  @Helper
  @ReturnsWord
  private static long readOne(long vm, long handle, long formatCount, long format) {
    long buffer = bufferOf(vm, handle);
    if (buffer == Word.NIL || formatCount > 1) {
      return Word.NIL;
    } else if (Word.isInteger(format)) {
      return Buffers.take(vm, buffer, Word.asInteger(format));
    }
    long letter = formatCount == 0 ? 'l' : Values.isString(format) ? Formats.letter(format) : 0;
    return letter == 'l' || letter == 'L' ? Buffers.line(vm, buffer, letter == 'L') : Word.NIL;
  }

  private static final class Attempt extends BuiltinNode {
    private final Kind kind;
    private final int defaultSlot;
    private final HeapConstant general;
    private final int generalCode;

    Attempt(BuiltinFunction function, Shortcut shortcut) {
      super(function);
      kind = shortcut.kind();
      defaultSlot = shortcut.defaultSlot();
      general = context.closure(shortcut.general());
      generalCode = context.function(shortcut.general()).slot();
    }

    @Override
    public int execute(long vm, long frame) {
      long value;
      if (kind == Kind.NEXT_LINE) {
        value = nextLine(vm, upvalue(frame, 0), upvalue(frame, 1));
      } else {
        value = kind == Kind.READ ? read(vm, defaultSlot) : write(vm, defaultSlot);
      }
      if (value != Word.NIL) {
        return result(vm, value);
      } else if (kind == Kind.NEXT_LINE) {
        ValueLists.set(vm, upvalue(frame, 0), upvalue(frame, 1), upvalue(frame, 2));
      }
      return Control.call(vm, general.get(vm), generalCode);
    }

    private static long upvalue(long frame, int index) {
      return Cells.get(cell(frame, index));
    }

    @Override
    public int resume(long vm, long frame) {
      return Control.RETURN;
    }
  }
}
