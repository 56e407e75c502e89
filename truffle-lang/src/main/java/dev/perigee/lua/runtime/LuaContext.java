package dev.perigee.lua.runtime;

import dev.perigee.gc.heap.Heap;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.HeapConstant;
import dev.perigee.jit.guest.Transfer;
import dev.perigee.jit.tier.Jit;
import dev.perigee.lua.bytecode.Prototype;
import dev.perigee.lua.heap.Cells;
import dev.perigee.lua.heap.Closures;
import dev.perigee.lua.heap.LuaError;
import dev.perigee.lua.heap.ObjectSpace;
import dev.perigee.lua.heap.Roots;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.heap.ValueLists;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One Lua state, with its own heap, nodes and code. One thread uses it at a time. A word that Java
 * holds is good only until Lua next runs; to keep one, put it in a register or a strong slot.
 */
public final class LuaContext implements ObjectSpace.Stacks, AutoCloseable {
  private final ObjectSpace space;
  private final long vm;
  private final Jit jit;
  private final Language language;
  private final Map<Builtin, BuiltinFunction> builtins = new IdentityHashMap<>();
  private final Map<Builtin, HeapConstant> closures = new IdentityHashMap<>();
  private final Coroutines coroutines;
  private final Safepoints safepoints;
  private final Interpreter interpreter;
  private final Routines routines = new Routines(this);
  private final int memoryMessage;
  private @Nullable Observer observer;
  private boolean allowsBinaryChunks = true;
  private boolean closing;
  private @Nullable Consumer<String> warnings;

  /**
   * The nodes that the runtime itself needs.
   *
   * @param coroutineBottom the bottom frame of every stack
   * @param protectedCall an {@code xpcall} that Lua does not see
   */
  public record Language(
      ScriptFunction.NodeBuilder nodes, Builtin coroutineBottom, Builtin protectedCall) {}

  /** A state with empty globals. */
  public LuaContext(LuaOptions options, Language language) {
    this.language = language;
    space = new ObjectSpace(options.heap(), this);
    vm = space.heap().vm();
    jit = new Jit(vm, options.jit());
    coroutines = new Coroutines(this, function(language.coroutineBottom()));
    safepoints = new Safepoints(this);
    interpreter = new Interpreter(this);
    memoryMessage = heap().slots().strong(Strings.of(vm, "not enough memory"));
  }

  /** The open context that has this context block. */
  public static LuaContext of(long vm) {
    return (LuaContext) ObjectSpace.of(vm).stacks();
  }

  public long vm() {
    return vm;
  }

  public ObjectSpace space() {
    return space;
  }

  public Heap heap() {
    return space.heap();
  }

  public Jit jit() {
    return jit;
  }

  public Coroutines coroutines() {
    return coroutines;
  }

  public Safepoints safepoints() {
    return safepoints;
  }

  public Interpreter interpreter() {
    return interpreter;
  }

  public Routines routines() {
    return routines;
  }

  public @Nullable Observer observer() {
    return observer;
  }

  /** Before the program is loaded. */
  public void setObserver(Observer value) {
    observer = value;
  }

  public boolean allowsBinaryChunks() {
    return allowsBinaryChunks;
  }

  /** Bytecode is verified, but a context that runs untrusted scripts is safer without any. */
  public void setAllowsBinaryChunks(boolean allowed) {
    allowsBinaryChunks = allowed;
  }

  ScriptFunction.NodeBuilder nodeBuilder() {
    return language.nodes();
  }

  public long globals() {
    return Roots.get(vm, Roots.GLOBALS);
  }

  public long registry() {
    return Roots.get(vm, Roots.REGISTRY);
  }

  /** The context's one function for a builtin; it is never collected. */
  public BuiltinFunction function(Builtin builtin) {
    BuiltinFunction function = builtins.get(builtin);
    if (function == null) {
      long anchor = LuaFunction.newAnchor(this);
      heap().slots().strong(anchor);
      function = new BuiltinFunction(this, anchor, builtin, null);
      builtins.put(builtin, function);
    }
    return function;
  }

  /** The context's one value for a builtin that has no upvalues; it is never collected. */
  public HeapConstant closure(Builtin builtin) {
    HeapConstant closure = closures.get(builtin);
    if (closure == null) {
      long value = function(builtin).newClosure();
      function(builtin).retain(value);
      closure = space.constants().of(value);
      closures.put(builtin, closure);
    }
    return closure;
  }

  public LuaFunction functionOf(long closure) {
    return (LuaFunction) jit.functionAt((int) Closures.function(closure));
  }

  /**
   * A closure of a loaded chunk, with fresh upvalues of which the first is {@code environment}.
   *
   * @param internal whether it is part of the libraries, so that its functions pass for builtins
   */
  public long load(Prototype prototype, long environment, boolean internal) {
    return load(
        prototype,
        environment,
        internal ? ScriptFunction.Origin.LIBRARY : ScriptFunction.Origin.PROGRAM);
  }

  long load(Prototype prototype, long environment, ScriptFunction.Origin origin) {
    CapturedVariable[] variables = new CapturedVariable[prototype.upvalues().size()];
    for (int i = 0; i < variables.length; i++) {
      variables[i] = new CapturedVariable(this, true);
    }
    ScriptFunction function = new ScriptFunction(this, prototype, origin, variables);
    long closure = Closures.allocate(vm, function.slot(), variables.length, function.isBuiltin());
    for (int i = 0; i < variables.length; i++) {
      Closures.initCell(closure, i, Cells.of(vm, i == 0 ? environment : Word.NIL));
    }
    return closure;
  }

  /**
   * Calls any value with the arguments in the transfer area, and leaves there the results or, if it
   * returns false, the error. Every call from outside Lua goes this way.
   */
  public boolean tryCall(long callee) {
    return tryCall(callee, Word.NIL, 0);
  }

  /** The same with a message handler, which is a function or nil, and flags for the link. */
  public boolean tryCall(long callee, long handler, int flags) {
    ValueLists.shift(vm, 2);
    Transfer.set(vm, 0, callee);
    Transfer.set(vm, 1, handler);
    interpreter.call(closure(language.protectedCall()).get(vm), flags);
    boolean succeeded = Transfer.get(vm, 0) == Word.TRUE;
    ValueLists.shift(vm, -1);
    return succeeded;
  }

  public LuaError memoryError() {
    return LuaError.unwinding(heap().slots().get(memoryMessage));
  }

  /** Sets where whole warnings go; with null they are dropped. */
  public void setWarnings(@Nullable Consumer<String> sink) {
    warnings = sink;
  }

  public void warn(String message) {
    if (warnings != null) {
      warnings.accept(message);
    }
  }

  @Override
  public void updateRoots(LongUnaryOperator relocate, boolean full) {
    coroutines.updateRoots(relocate, full);
  }

  /**
   * Runs every finalizer that remains, as closing a state does. Objects marked meanwhile get none.
   */
  public void runRemainingFinalizers() {
    if (!closing) {
      closing = true;
      heap().setAutomatic(false);
      heap().finalizeAll();
    }
    safepoints.runFinalizers();
  }

  /** Frees all memory and code, and releases every peer. It runs no Lua. */
  @Override
  public void close() {
    safepoints.close();
    jit.close();
    heap().close();
  }
}
