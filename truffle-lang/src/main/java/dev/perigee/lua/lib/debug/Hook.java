package dev.perigee.lua.lib.debug;

import dev.perigee.gc.heap.Slots;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.Transfer;
import dev.perigee.jit.tier.FrameCursor;
import dev.perigee.jit.tier.Link;
import dev.perigee.lua.builtins.Call;
import dev.perigee.lua.builtins.Modules;
import dev.perigee.lua.bytecode.Instruction;
import dev.perigee.lua.bytecode.Opcode;
import dev.perigee.lua.bytecode.Prototype;
import dev.perigee.lua.heap.LuaType;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.heap.Tables;
import dev.perigee.lua.heap.ValueLists;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.runtime.BuiltinFunction;
import dev.perigee.lua.runtime.Coroutine;
import dev.perigee.lua.runtime.LuaContext;
import dev.perigee.lua.runtime.LuaFunction;
import dev.perigee.lua.runtime.Safepoints;
import dev.perigee.lua.runtime.ScriptFunction;
import dev.perigee.lua.runtime.Tracer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What {@code debug.sethook} sets. The function is in the registry, where it holds no thread. */
final class Hook implements Tracer {
  private static final String FUNCTIONS = "_HOOKKEY";
  private static final String ALL_EVENTS = "crl";

  private final LuaContext context;
  private final long vm;
  private final Coroutine coroutine;
  private String events = "";
  private int interval;
  private int countdown;

  /** While the function runs, and so hears of nothing: the place of the frame it was called for. */
  private long depth = -1;

  /** While the function runs, the slot of the tuple that was in the transfer area. */
  private int saved;

  private Transferred transferred = Transferred.NONE;

  /**
   * The values of a call or a return, as a range of a frame's local variables.
   *
   * @param saved whether they are in the saved tuple, not in registers
   */
  record Transferred(int first, int count, boolean saved) {
    static final Transferred NONE = new Transferred(0, 0, false);
  }

  private Hook(LuaContext context, Coroutine coroutine) {
    this.context = context;
    this.coroutine = coroutine;
    vm = context.vm();
  }

  static void set(Call call) {
    Subject subject = Subject.of(call);
    int first = subject.firstArgument();
    StringBuilder events = new StringBuilder();
    int interval = 0;
    if (call.has(first)) {
      String mask = call.text(first + 1);
      call.ofType(first, LuaType.FUNCTION);
      interval = (int) call.integer(first + 2, 0);
      for (char event : ALL_EVENTS.toCharArray()) {
        if (mask.indexOf(event) >= 0) {
          events.append(event);
        }
      }
    }
    Tables.set(call.vm(), functions(call.context()), subject.thread(), call.get(first));
    Coroutine coroutine = subject.coroutine();
    Hook hook = coroutine.tracer() instanceof Hook old ? old : new Hook(call.context(), coroutine);
    hook.events = events.toString();
    hook.interval = interval;
    hook.countdown = interval;
    hook.install();
  }

  static void get(Call call) {
    Subject subject = Subject.of(call);
    if (subject.coroutine().tracer() instanceof Hook hook && hook.isSet()) {
      call.push(Tables.get(call.vm(), functions(call.context()), subject.thread()));
      call.push(hook.events);
      call.pushInteger(hook.interval);
    } else {
      call.push(Word.NIL);
    }
  }

  private static long functions(LuaContext context) {
    long table = Modules.registryTable(context, FUNCTIONS);
    if (Values.ownMetatable(table) == Word.NIL) {
      Tables.set(context.vm(), table, "__mode", Strings.of(context.vm(), "k"));
      Values.setMetatable(context.vm(), table, table);
    }
    return table;
  }

  /** The hook whose function is now running for this frame, if any. */
  static @Nullable Hook runningFor(Coroutine coroutine, FrameCursor frame) {
    return coroutine.tracer() instanceof Hook hook
            && hook.depth == frame.frame() - coroutine.stack().base()
        ? hook
        : null;
  }

  Transferred transferred() {
    return transferred;
  }

  long savedValue(int index) {
    return ValueLists.element(context.heap().slots().get(saved), index);
  }

  void setSavedValue(int index, long value) {
    Slots slots = context.heap().slots();
    int old = saved;
    saved = slots.strong(ValueLists.with(vm, slots.get(old), index, value));
    slots.free(old);
  }

  private boolean isSet() {
    return !events.isEmpty() || interval > 0;
  }

  /** A hook that is cleared from inside stays until it returns, so that no new one runs in it. */
  private void install() {
    context.coroutines().touch(coroutine);
    coroutine.setTracer(isSet() || depth >= 0 ? this : null);
  }

  private LuaFunction top() {
    return (LuaFunction) coroutine.stack().function();
  }

  private boolean wants(char event) {
    return depth < 0 && events.indexOf(event) >= 0 && !top().isHidden();
  }

  @Override
  public void onCall() {
    if (wants('c')) {
      Prototype code = new FunctionView(top()).prototype();
      boolean inList = top() instanceof BuiltinFunction;
      int parameters = code == null ? 0 : code.parameterCount();
      int count = inList ? (int) Transfer.count(vm) : parameters;
      String event = coroutine.stack().cursor().isTailCalled() ? "tail call" : "call";
      run(event, -1, inList, new Transferred(1, count, inList));
    }
  }

  @Override
  public void onReturn() {
    if (wants('r')) {
      Prototype code = new FunctionView(top()).prototype();
      int first = code == null ? 1 : Locals.countInScope(code, coroutine.stack().pc()) + 1;
      run("return", -1, true, new Transferred(first, (int) Transfer.count(vm), true));
    }
  }

  @Override
  public void onInstruction(int previousPc) {
    ScriptFunction function = (ScriptFunction) top();
    int pc = coroutine.stack().pc();
    boolean takesValues = function.instruction(pc).takesValues();
    if (interval > 0 && --countdown == 0) {
      countdown = interval;
      if (depth < 0) {
        run("count", -1, takesValues, Transferred.NONE);
      }
    }
    if (wants('l') && startsLine(function, previousPc, pc)) {
      run("line", function.line(pc), takesValues, Transferred.NONE);
    }
  }

  /** A generic loop has its test at the top, but must give the events of one at the bottom. */
  private static boolean startsLine(ScriptFunction function, int previous, int pc) {
    List<Instruction> code = function.prototype().code();
    boolean changes = function.line(pc) != function.line(previous);
    Opcode before = code.get(previous).op();
    if (code.get(pc).op() == Opcode.ITERATE) {
      return previous >= pc && changes;
    } else if (before == Opcode.ENTER || before == Opcode.ITERATE && pc == previous + 1) {
      return true;
    }
    // A concatenation starts again after each metamethod.
    return changes || pc <= previous && before != Opcode.CONCAT;
  }

  private void run(String event, int line, boolean listIsLive, Transferred values) {
    long function = Tables.get(vm, functions(context), context.coroutines().runningThread());
    if (!Values.isFunction(function)) {
      return;
    } else if (!listIsLive) {
      ValueLists.set(vm);
    }
    Slots slots = context.heap().slots();
    saved = slots.strong(ValueLists.pack(vm, 0));
    depth = coroutine.stack().depth();
    transferred = values.count() == 0 ? Transferred.NONE : values;
    try {
      ValueLists.set(vm, Strings.of(vm, event), line < 0 ? Word.NIL : Word.ofInteger(vm, line));
      context.interpreter().call(function, Safepoints.HOOK | Link.BEFORE_INSTRUCTION);
      ValueLists.unpack(vm, slots.get(saved), ValueLists.size(slots.get(saved)));
    } finally {
      slots.free(saved);
      depth = -1;
      install();
    }
  }
}
