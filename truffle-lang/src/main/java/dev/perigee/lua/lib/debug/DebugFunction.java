package dev.perigee.lua.lib.debug;

import dev.perigee.gc.memory.Word;
import dev.perigee.lua.builtins.Call;
import dev.perigee.lua.builtins.JavaBuiltin;
import dev.perigee.lua.heap.Concatenation;
import dev.perigee.lua.heap.LuaType;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.runtime.Nesting;

/** The functions of the library. */
enum DebugFunction implements JavaBuiltin {
  GETHOOK,
  GETINFO,
  GETLOCAL,
  GETREGISTRY,
  GETUPVALUE,
  GETUSERVALUE,
  SETCSTACKLIMIT,
  SETHOOK,
  SETLOCAL,
  SETMETATABLE,
  SETUPVALUE,
  SETUSERVALUE,
  TRACEBACK,
  UPVALUEID,
  UPVALUEJOIN;

  @Override
  public boolean isRepeatable() {
    return true;
  }

  @Override
  public void call(Call call) {
    switch (this) {
      case GETHOOK -> Hook.get(call);
      case GETINFO -> Info.get(call);
      case GETLOCAL -> Locals.get(call);
      case GETREGISTRY -> call.push(call.context().registry());
      case GETUPVALUE -> Upvalues.get(call);
      case GETUSERVALUE -> noUserValue(call, 1);
      case SETCSTACKLIMIT -> {
        call.integer(0);
        call.pushInteger(Nesting.MAX_DEPTH);
      }
      case SETHOOK -> Hook.set(call);
      case SETLOCAL -> Locals.set(call);
      case SETMETATABLE -> setMetatable(call);
      case SETUPVALUE -> Upvalues.set(call);
      case SETUSERVALUE -> {
        noUserValue(call, 2);
        call.ofType(0, LuaType.USERDATA);
        call.any(1);
      }
      case TRACEBACK -> traceback(call);
      case UPVALUEID -> Upvalues.identify(call);
      case UPVALUEJOIN -> Upvalues.join(call);
    }
  }

  /** Only C code can make a userdata that has user values. */
  private static void noUserValue(Call call, int numberArgument) {
    call.integer(numberArgument, 1);
    call.push(Word.NIL);
  }

  private static void setMetatable(Call call) {
    if (call.exact(1) != Word.NIL && !Values.isTable(call.get(1))) {
      throw call.wrongType(1, "nil or table");
    }
    Values.setMetatable(call.vm(), call.get(0), call.get(1));
    call.push(call.get(0));
  }

  private static void traceback(Call call) {
    Subject subject = Subject.of(call);
    int first = subject.firstArgument();
    if (call.has(first) && !Concatenation.accepts(call.get(first))) {
      call.push(call.get(first));
      return;
    }
    boolean running = subject.coroutine() == call.context().coroutines().running();
    int level = (int) call.integer(first + 1, running ? 1 : 0);
    String heading = call.has(first) ? call.text(first) + "\n" : "";
    call.push(heading + Traceback.of(call.context(), subject.coroutine(), level));
  }
}
