package dev.perigee.lua.polyglot;

import com.oracle.truffle.api.CompilerDirectives;
import com.oracle.truffle.api.CompilerDirectives.TruffleBoundary;
import com.oracle.truffle.api.TruffleLanguage;
import com.oracle.truffle.api.interop.ExceptionType;
import com.oracle.truffle.api.interop.UnsupportedTypeException;
import dev.perigee.gc.heap.HeapExhausted;
import dev.perigee.jit.guest.Transfer;
import dev.perigee.lua.builtins.Contexts;
import dev.perigee.lua.bytecode.Prototype;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.heap.ValueLists;
import dev.perigee.lua.host.ProgramExit;
import dev.perigee.lua.host.Utf8;
import dev.perigee.lua.lib.Shutdown;
import dev.perigee.lua.lib.StandardLibraries;
import dev.perigee.lua.lib.io.Streams;
import dev.perigee.lua.runtime.LuaContext;
import dev.perigee.lua.runtime.LuaOptions;

/** One polyglot context's Lua state, and the calls into it. */
final class Embedding {
  private final TruffleLanguage.Env env;
  private final LuaContext context;
  private final long vm;
  private final Streams streams;
  private final Marshal marshal;
  private boolean closesState = true;
  private int activeCalls;
  private boolean disposed;

  Embedding(TruffleLanguage.Env env, LuaOptions options) {
    this.env = env;
    try {
      context = Contexts.bare(options);
    } catch (HeapExhausted e) {
      throw outOfMemory();
    }
    vm = context.vm();
    marshal = new Marshal(this);
    try {
      context.setAllowsBinaryChunks(false);
      streams = StandardLibraries.open(context, new EmbeddedHost(env));
    } catch (HeapExhausted e) {
      context.close();
      throw outOfMemory();
    }
  }

  LuaContext context() {
    return context;
  }

  Marshal marshal() {
    return marshal;
  }

  @TruffleBoundary
  Object run(Prototype code) {
    ValueLists.set(vm);
    return complete(context.load(code, context.globals(), false));
  }

  /** Gives nil for no result, and a list for several. */
  @TruffleBoundary
  Object call(long callee, Object... arguments) throws UnsupportedTypeException {
    if (arguments.length >= ValueLists.MAX_COUNT) {
      throw new LuaException("stack overflow", ExceptionType.RUNTIME_ERROR);
    }
    try {
      for (int i = 0; i < arguments.length; i++) {
        Transfer.set(vm, i, marshal.toLua(arguments[i]));
      }
    } catch (HeapExhausted e) {
      throw outOfMemory();
    }
    Transfer.setCount(vm, arguments.length);
    return complete(callee);
  }

  @TruffleBoundary
  Object apply(Operation operation, Object... operands) throws UnsupportedTypeException {
    return call(context.closure(operation).get(vm), operands);
  }

  /** For operands that Lua is known to accept. */
  @TruffleBoundary
  Object query(Operation operation, Object... operands) {
    try {
      return apply(operation, operands);
    } catch (UnsupportedTypeException e) {
      throw CompilerDirectives.shouldNotReachHere(e);
    }
  }

  private Object complete(long callee) {
    marshal.freeDropped();
    activeCalls++;
    try {
      if (!context.tryCall(callee)) {
        throw new LuaException(describeError(), ExceptionType.RUNTIME_ERROR);
      }
      return marshal.results();
    } catch (HeapExhausted e) {
      throw outOfMemory();
    } catch (ProgramExit exit) {
      closesState = exit.closesState();
      streams.flushAll();
      env.getContext().closeExited(null, exit.status());
      throw CompilerDirectives.shouldNotReachHere();
    } finally {
      streams.output().flushQuietly();
      if (--activeCalls == 0 && disposed) {
        context.close();
      }
    }
  }

  private String describeError() {
    ValueLists.set(vm, ValueLists.at(vm, 0));
    boolean described = context.tryCall(context.closure(Operation.DESCRIBE_ERROR).get(vm));
    return described
        ? Utf8.decode(Strings.toJava(ValueLists.at(vm, 0)))
        : "error in error handling";
  }

  private static LuaException outOfMemory() {
    return new LuaException("not enough memory", ExceptionType.RUNTIME_ERROR);
  }

  /** Frees the state. If the context is closed from inside a call, that call's end does. */
  void dispose() {
    disposed = true;
    if (activeCalls == 0) {
      context.close();
    }
  }

  /** Runs what closing a Lua state runs. */
  void finish() {
    try {
      if (closesState) {
        Shutdown.run(context, 0);
      }
    } catch (ProgramExit expected) {
      // A finalizer has asked for what is happening anyway.
    }
    streams.flushAll();
  }
}
