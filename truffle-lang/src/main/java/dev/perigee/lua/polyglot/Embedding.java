package dev.perigee.lua.polyglot;

import com.oracle.truffle.api.CompilerDirectives.TruffleBoundary;
import com.oracle.truffle.api.TruffleLanguage;
import dev.perigee.gc.heap.HeapExhausted;
import dev.perigee.gc.heap.Slots;
import dev.perigee.gc.memory.Vm;
import dev.perigee.gc.memory.Word;
import dev.perigee.lua.builtins.Contexts;
import dev.perigee.lua.bytecode.Prototype;
import dev.perigee.lua.heap.Cells;
import dev.perigee.lua.heap.Closures;
import dev.perigee.lua.heap.LuaError;
import dev.perigee.lua.heap.Pairs;
import dev.perigee.lua.heap.Roots;
import dev.perigee.lua.host.ProgramExit;
import dev.perigee.lua.lib.Shutdown;
import dev.perigee.lua.lib.StandardLibraries;
import dev.perigee.lua.lib.io.Streams;
import dev.perigee.lua.runtime.LuaContext;
import dev.perigee.lua.runtime.LuaOptions;
import dev.perigee.lua.runtime.Nesting;
import java.util.IdentityHashMap;
import java.util.Map;

/** One polyglot context's Lua state, and the crossings between it and the host. */
final class Embedding {
  private final TruffleLanguage.Env env;
  private final LuaContext context;
  private final long vm;
  private final Streams streams;
  private final Leases leases;
  private final Marshal marshal;
  private final Errors errors;
  private final Heartbeat heartbeat;

  /** The weak slot of each chunk that has run, so that it keeps its profiles and its code. */
  private final Map<Prototype, Integer> chunks = new IdentityHashMap<>();

  private int depth;

  /** While this is set, Java holds raw words, and the host must stay out. */
  private boolean inLua;

  private boolean finished;
  private boolean disposed;

  Embedding(LuaLanguage language, TruffleLanguage.Env env, LuaOptions options, boolean binary) {
    this.env = env;
    try {
      context = Contexts.bare(options);
    } catch (HeapExhausted e) {
      throw LuaException.of(e.getMessage());
    }
    vm = context.vm();
    try {
      context.setAllowsBinaryChunks(binary);
      streams = StandardLibraries.open(context, new EmbeddedHost(env));
      leases = new Leases(context.heap().slots());
      marshal = new Marshal(this);
      errors = new Errors(this, language);
      JavaLibrary.open(this);
      context.safepoints().setLastResort(leases);
      heartbeat = new Heartbeat(context.safepoints());
    } catch (RuntimeException | Error e) {
      context.close();
      if (e instanceof HeapExhausted) {
        throw LuaException.of(e.getMessage());
      }
      throw e;
    }
  }

  TruffleLanguage.Env env() {
    return env;
  }

  LuaContext context() {
    return context;
  }

  Leases leases() {
    return leases;
  }

  Marshal marshal() {
    return marshal;
  }

  Errors errors() {
    return errors;
  }

  /** A chunk's closure, in the global environment. */
  long load(Prototype code) {
    Slots slots = context.heap().slots();
    Integer slot = chunks.remove(code);
    if (slot != null) {
      long known = slots.get(slot);
      if (code.upvalues().isEmpty() || Cells.get(Closures.cell(known, 0)) == context.globals()) {
        chunks.put(code, slot);
        return known;
      }
      slots.free(slot);
    }
    long closure = context.load(code, context.globals(), false);
    chunks.put(code, slots.weak(closure, () -> chunks.remove(code)));
    return closure;
  }

  /** Whether the host may touch the heap with no call: Lua is at rest, and no poll is due. */
  boolean isQuiet() {
    return !inLua && !disposed && !Vm.shouldStop(vm);
  }

  /**
   * Calls whatever {@link Marshal#toLua} takes. Gives nil for no result, and a list for several.
   */
  @TruffleBoundary
  Object call(Object callee, Object... arguments) {
    enter();
    int marked = markedToClose();
    long nesting = Nesting.save(vm);
    try {
      if (Vm.shouldStop(vm)) {
        poll();
      }
      marshal.pass(arguments);
      if (!context.tryCall(marshal.toLua(callee), errors.handler(), 0)) {
        throw errors.toHost();
      }
      return marshal.results();
    } catch (HeapExhausted e) {
      throw LuaException.of(e.getMessage());
    } catch (LuaError e) {
      // Only the call's own start can fail outside its protection.
      Nesting.restore(vm, nesting);
      throw LuaException.of("C stack overflow");
    } catch (ProgramExit exit) {
      throw exit(exit);
    } finally {
      leave(marked);
    }
  }

  private void enter() {
    if (inLua || disposed) {
      throw LuaException.of(
          disposed ? "the context is closed" : "cannot call Lua from its own input or output");
    } else if (!JavaStack.hasRoomAt(depth)) {
      throw LuaException.of("C stack overflow");
    }
    depth++;
    inLua = true;
    leases.freeDropped();
  }

  /** A host that only reads and writes tables makes garbage too. */
  private void poll() {
    try {
      context.safepoints().stop();
    } catch (HeapExhausted expected) {
      // This call may be the one that frees memory; if it is not, it fails at its own first poll.
    }
  }

  private void leave(int marked) {
    try {
      // A cancelled call leaves its variables unclosed, since closing them could run for ever.
      for (int extra = markedToClose() - marked; extra > 0; extra--) {
        Roots.set(vm, Roots.TO_CLOSE, Pairs.rest(Roots.get(vm, Roots.TO_CLOSE)));
      }
      streams.output().flushQuietly();
    } finally {
      inLua = false;
      if (--depth == 0 && disposed) {
        context.close();
      }
    }
  }

  private int markedToClose() {
    int count = 0;
    for (long list = Roots.get(vm, Roots.TO_CLOSE); list != Word.NIL; list = Pairs.rest(list)) {
      count++;
    }
    return count;
  }

  /** A builtin is about to run the host's code, which may call Lua again. */
  void leaveForHost() {
    streams.output().flushQuietly();
    inLua = false;
  }

  void returnFromHost() {
    inLua = true;
    heartbeat.poll();
    if (disposed) {
      throw LuaException.of("the context is closed");
    }
  }

  private RuntimeException exit(ProgramExit exit) {
    finish(exit.closesState());
    env.getContext().closeExited(null, exit.status());
    return exit;
  }

  /** Flushes all files, after running what closing a Lua state runs if that is asked for. */
  void finish(boolean runsLua) {
    if (finished) {
      return;
    }
    finished = true;
    boolean wasInLua = inLua;
    inLua = true;
    try {
      if (runsLua) {
        Shutdown.run(context, 0);
      }
    } catch (ProgramExit | HeapExhausted expected) {
      // The state ends either way.
    } finally {
      streams.flushAll();
      inLua = wasInLua;
    }
  }

  /** Frees all memory; if Lua is waiting for the host, once that call has unwound. */
  void dispose() {
    disposed = true;
    if (depth == 0) {
      context.close();
    }
  }
}
