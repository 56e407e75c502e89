package dev.perigee.lua.builtins;

import dev.perigee.gc.memory.Allocation;
import dev.perigee.gc.memory.Word;
import dev.perigee.gc.stack.Frame;
import dev.perigee.jit.guest.GuestFunction;
import dev.perigee.jit.guest.Transfer;
import dev.perigee.lua.heap.Closures;
import dev.perigee.lua.heap.LuaError;
import dev.perigee.lua.heap.LuaType;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.heap.ValueLists;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.nodes.CallSite;
import dev.perigee.lua.runtime.LuaContext;
import dev.perigee.lua.runtime.LuaFunction;
import java.util.Objects;

/**
 * The running {@link JavaBuiltin}'s view of its frame. Indices count from 0. Any method that may
 * run Lua makes the words in Java locals stale: read arguments again, and {@link #keep} the rest.
 */
public final class Call {
  private static final int FIRST_KEPT = 2;

  /** How many words a builtin can {@link #keep}. */
  public static final int KEPT = 4;

  static final int REGISTER_COUNT = FIRST_KEPT + KEPT;

  private final LuaContext context;
  private final long vm;

  Call(LuaContext context) {
    this.context = context;
    vm = context.vm();
  }

  public LuaContext context() {
    return context;
  }

  public long vm() {
    return vm;
  }

  private long frame() {
    return context.coroutines().running().stack().frame();
  }

  private long arguments() {
    return Frame.get(frame(), LuaFunction.VARARGS_REGISTER);
  }

  public int count() {
    return (int) ValueLists.size(arguments());
  }

  /** An argument, or nil. */
  public long get(int index) {
    return ValueLists.element(arguments(), index);
  }

  /** An argument, or {@link Word#NONE}, for {@link Checks}. */
  public long exact(int index) {
    return index < count() ? get(index) : Word.NONE;
  }

  /** Whether an optional argument is there and not nil. */
  public boolean has(int index) {
    return get(index) != Word.NIL;
  }

  public long any(int index) {
    return Checks.any(context, index, exact(index));
  }

  public long integer(int index) {
    return Checks.integer(context, index, exact(index));
  }

  public long integer(int index, long otherwise) {
    return has(index) ? integer(index) : otherwise;
  }

  public double number(int index) {
    return Values.toFloat(Checks.number(context, index, exact(index)));
  }

  public long string(int index) {
    return Checks.string(context, index, exact(index));
  }

  /** A string argument, one byte in each char. */
  public String text(int index) {
    return Strings.toJava(string(index));
  }

  public String text(int index, String otherwise) {
    return has(index) ? text(index) : otherwise;
  }

  public long ofType(int index, LuaType type) {
    return Checks.ofType(context, index, type, exact(index));
  }

  /** The cell of one of the running closure's upvalues. */
  public long cell(int index) {
    return Closures.cell(Frame.get(frame(), GuestFunction.CLOSURE_REGISTER), index);
  }

  /** Holds a word as a root until the builtin returns. */
  public void keep(int place, long word) {
    Frame.set(frame(), FIRST_KEPT + Objects.checkIndex(place, KEPT), word);
  }

  public long kept(int place) {
    return Frame.get(frame(), FIRST_KEPT + Objects.checkIndex(place, KEPT));
  }

  /**
   * For a builtin that cannot start again: collects if only that may let an object of this size in.
   * It keeps the results so far, but makes words stale as running Lua does.
   */
  public void makeRoom(long bytes) {
    if (bytes > Allocation.MAX_YOUNG_SIZE && !context.heap().hasRoom(bytes)) {
      context.safepoints().makeRoomKeepingValues(bytes);
    }
  }

  /** Appends a result. Running Lua discards the results so far. */
  public void push(long value) {
    long count = Transfer.count(vm);
    if (count >= ValueLists.MAX_COUNT) {
      throw error("stack overflow");
    }
    Transfer.set(vm, count, value);
    Transfer.setCount(vm, count + 1);
  }

  public void push(String text) {
    push(Strings.of(vm, text));
  }

  public void push(boolean value) {
    push(Word.ofBoolean(value));
  }

  public void pushInteger(long value) {
    push(Word.ofInteger(vm, value));
  }

  public void pushFloat(double value) {
    push(Word.ofFloat(Word.canonical(value)));
  }

  /** Runs Lua: calls any value and gives its first result. */
  public long invoke(long callee, long... arguments) {
    ValueLists.set(vm);
    for (long argument : arguments) {
      push(argument);
    }
    invokeOnList(callee);
    long result = ValueLists.at(vm, 0);
    ValueLists.set(vm);
    return result;
  }

  /** Runs Lua: calls any value with what has been pushed, which its results replace. */
  public void invokeOnList(long callee) {
    context.interpreter().call(CallSite.resolve(function(), 0, callee), 0);
  }

  private LuaFunction function() {
    return (LuaFunction) context.coroutines().running().stack().function();
  }

  public LuaError error(String message) {
    return Checks.error(context, message);
  }

  public LuaError badArgument(int index, String problem) {
    return Checks.badArgument(context, index, problem);
  }

  public LuaError wrongType(int index, String expected) {
    return Checks.wrongType(context, index, expected, exact(index));
  }
}
