package dev.perigee.lua.nodes;

import com.oracle.truffle.api.CompilerDirectives;
import com.oracle.truffle.api.CompilerDirectives.CompilationFinal;
import com.oracle.truffle.api.nodes.ExplodeLoop;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.Control;
import dev.perigee.jit.guest.ProfiledNode;
import dev.perigee.jit.guest.Speculation;
import dev.perigee.lua.heap.Closures;
import dev.perigee.lua.heap.LuaError;
import dev.perigee.lua.heap.Metamethod;
import dev.perigee.lua.heap.ValueLists;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.runtime.BuiltinFunction;
import dev.perigee.lua.runtime.LuaFunction;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One place that calls any value, with a cache of the functions that it has called. */
public final class CallSite extends ProfiledNode {
  private static final int MAX_TARGETS = 6;
  private static final int MAX_CHAIN = 20_000;
  private static final int MEGAMORPHIC = 1;
  private static final int NOT_A_FUNCTION = 2;
  private static final Target[] NONE = {};

  private final LuaFunction caller;
  private final int pc;
  private final boolean tail;
  private int additions;

  @CompilationFinal(dimensions = 1)
  private Target[] targets = NONE;

  @Child private @Nullable MetamethodLookup callable;

  /** Closures of {@code function} run the code in slot {@code code}. */
  private record Target(int function, Speculation alive, int code, boolean tail) {}

  public CallSite(LuaFunction caller, int pc, boolean tail) {
    this.caller = caller;
    this.pc = pc;
    this.tail = tail;
  }

  /** The instruction returns the result at once. */
  public int call(long vm, long frame, long callee, Arguments arguments) {
    if (mayEnter(NOT_A_FUNCTION) && !Values.isFunction(callee)) {
      enter(NOT_A_FUNCTION);
      return callObject(vm, frame, callee, arguments);
    }
    return dispatch(vm, frame, callee, arguments, false, Word.NIL);
  }

  private int callObject(long vm, long frame, long object, Arguments arguments) {
    if (callable == null) {
      CompilerDirectives.transferToInterpreterAndInvalidate();
      callable = new MetamethodLookup(caller, Metamethod.CALL);
    }
    long handler = callable.of(vm, object);
    if (Values.isFunction(handler)) {
      return dispatch(vm, frame, handler, arguments, true, object);
    }
    CompilerDirectives.transferToInterpreter();
    if (handler == Word.NIL) {
      return Failures.raise(caller, Failures.call(caller, pc, object));
    }
    arguments.pass(vm, frame);
    return dispatch(vm, frame, resolve(caller, pc, object), Arguments.READY, false, Word.NIL);
  }

  /** Follows {@code __call} to a function, putting each object before the arguments. */
  public static long resolve(LuaFunction caller, int pc, long object) {
    long vm = caller.context().vm();
    long callee = object;
    for (int steps = 0; !Values.isFunction(callee); steps++) {
      long next = Metamethod.CALL.of(vm, callee);
      if (next == Word.NIL) {
        throw Failures.call(caller, pc, callee);
      } else if (steps == MAX_CHAIN) {
        throw LuaError.here("stack overflow");
      }
      ValueLists.prepend(vm, callee);
      callee = next;
    }
    return callee;
  }

  @ExplodeLoop
  private int dispatch(
      long vm, long frame, long closure, Arguments arguments, boolean hasSelf, long self) {
    for (Target target : targets) {
      if (target.alive().holds()
          && Word.isReference(closure)
          && Closures.function(closure) == target.function()) {
        pass(vm, frame, arguments, hasSelf, self);
        return transfer(vm, closure, target.code(), target.tail());
      }
    }
    if (hasEntered(MEGAMORPHIC) && Values.isFunction(closure)) {
      pass(vm, frame, arguments, hasSelf, self);
      boolean replaces = tail && !Closures.isBuiltin(closure);
      return transfer(vm, closure, Closures.function(closure), replaces);
    }
    CompilerDirectives.transferToInterpreterAndInvalidate();
    addTarget(caller.context().functionOf(closure));
    return dispatch(vm, frame, closure, arguments, hasSelf, self);
  }

  private static void pass(long vm, long frame, Arguments arguments, boolean hasSelf, long self) {
    arguments.pass(vm, frame);
    if (hasSelf) {
      ValueLists.prepend(vm, self);
    }
  }

  private static int transfer(long vm, long closure, long code, boolean replaces) {
    return replaces ? Control.tailCall(vm, closure, code) : Control.call(vm, closure, code);
  }

  private void addTarget(LuaFunction callee) {
    List<Target> kept = new ArrayList<>();
    for (Target target : targets) {
      if (target.alive().holds()) {
        kept.add(target);
      }
    }
    // Targets that keep dying, as loaded chunks do, must not keep dropping this code.
    if (++additions > MAX_TARGETS) {
      enter(MEGAMORPHIC);
      kept.clear();
    } else {
      LuaFunction code = callee instanceof BuiltinFunction b ? b.copyFor(caller) : callee;
      kept.add(new Target(callee.slot(), callee.alive(), code.slot(), tail && !callee.isBuiltin()));
    }
    targets = kept.toArray(NONE);
  }
}
