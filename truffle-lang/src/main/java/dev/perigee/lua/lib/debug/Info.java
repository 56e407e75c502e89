package dev.perigee.lua.lib.debug;

import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.GuestFunction;
import dev.perigee.jit.tier.FrameCursor;
import dev.perigee.lua.builtins.Call;
import dev.perigee.lua.bytecode.Names;
import dev.perigee.lua.bytecode.Prototype;
import dev.perigee.lua.heap.Closures;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.heap.Tables;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.runtime.Coroutine;
import dev.perigee.lua.runtime.Levels;
import org.jspecify.annotations.Nullable;

/** {@code debug.getinfo}. */
final class Info {
  private static final String DEFAULT_OPTIONS = "flnSrtu";
  private static final String ALL_OPTIONS = DEFAULT_OPTIONS + "L";

  private final long vm;
  private final long table;
  private final long closure;
  private final FunctionView function;
  private final Coroutine coroutine;

  /** Null if the call gave a function, not a level. */
  private final @Nullable FrameCursor frame;

  private Info(Call call, Coroutine coroutine, @Nullable FrameCursor frame, long closure) {
    this.coroutine = coroutine;
    this.frame = frame;
    this.closure = closure;
    vm = call.vm();
    table = Tables.create(vm);
    function = new FunctionView(call.context().functionOf(closure));
  }

  static void get(Call call) {
    Subject subject = Subject.of(call);
    int first = subject.firstArgument();
    String options = call.text(first + 1, DEFAULT_OPTIONS);
    if (options.startsWith(">")) {
      throw call.badArgument(first + 1, "invalid option '>'");
    }
    long closure = call.get(first);
    FrameCursor frame = null;
    if (!Values.isFunction(closure)) {
      if (options.indexOf('f') >= 0) {
        // Compiled code may not have built the closure, which now gets an identity.
        call.context().coroutines().expand(subject.coroutine());
      }
      frame = subject.frame(call);
      if (frame == null) {
        call.push(Word.NIL);
        return;
      }
      closure = frame.get(GuestFunction.CLOSURE_REGISTER);
    }
    Info info = new Info(call, subject.coroutine(), frame, closure);
    for (char option : options.toCharArray()) {
      if (ALL_OPTIONS.indexOf(option) < 0) {
        throw call.badArgument(first + 1, "invalid option");
      }
      info.add(option);
    }
    call.push(info.table);
  }

  private void add(char option) {
    switch (option) {
      case 'S' -> addSource();
      case 'l' -> setInteger("currentline", frame == null ? -1 : function.line(frame.pc()));
      case 'u' -> addSignature();
      case 'n' -> addName();
      case 'r' -> addTransfer();
      case 't' -> set("istailcall", Word.ofBoolean(frame != null && frame.isTailCalled()));
      case 'L' -> set("activelines", activeLines());
      default -> set("func", closure);
    }
  }

  private void addSource() {
    setText("source", function.source());
    setText("short_src", function.shortSource());
    setInteger("linedefined", function.firstLine());
    setInteger("lastlinedefined", function.lastLine());
    setText("what", function.what());
  }

  private void addSignature() {
    Prototype code = function.prototype();
    setInteger("nups", Closures.cellCount(closure));
    setInteger("nparams", code == null ? 0 : code.parameterCount());
    set("isvararg", Word.ofBoolean(code == null || code.vararg()));
  }

  private void addName() {
    Names.Name name = frame == null ? null : Levels.calledAs(frame);
    if (name != null) {
      setText("name", name.name());
    }
    setText("namewhat", name == null ? "" : name.kind());
  }

  private void addTransfer() {
    Hook hook = frame == null ? null : Hook.runningFor(coroutine, frame);
    Hook.Transferred values = hook == null ? Hook.Transferred.NONE : hook.transferred();
    setInteger("ftransfer", values.first());
    setInteger("ntransfer", values.count());
  }

  private long activeLines() {
    Prototype code = function.prototype();
    if (code == null) {
      return Word.NIL;
    }
    long lines = Tables.create(vm);
    for (int pc = 1; pc < code.lines().length; pc++) {
      Tables.setInteger(vm, lines, code.lines()[pc], Word.TRUE);
    }
    return lines;
  }

  private void set(String key, long value) {
    Tables.set(vm, table, key, value);
  }

  private void setText(String key, String text) {
    set(key, Strings.of(vm, text));
  }

  private void setInteger(String key, int value) {
    set(key, Word.ofInteger(vm, value));
  }
}
