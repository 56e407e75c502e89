package dev.perigee.lua.polyglot;

import dev.perigee.gc.heap.HeapExhausted;
import dev.perigee.lua.builtins.Call;
import dev.perigee.lua.builtins.JavaBuiltin;
import dev.perigee.lua.lib.ErrorText;
import dev.perigee.lua.lib.base.Indexing;
import dev.perigee.lua.lib.base.ToString;
import dev.perigee.lua.runtime.LuaContext;

/** What the host does to Lua values. Each may run metamethods, so each is a function to call. */
enum Operation implements JavaBuiltin {
  GET,
  SET,
  LENGTH,
  TO_STRING,
  DESCRIBE_ERROR;

  @Override
  public void call(Call call) {
    long subject = call.get(0);
    switch (this) {
      case GET -> call.push(Indexing.get(call, subject, call.get(1)));
      case SET -> set(call);
      case LENGTH -> call.pushInteger(Indexing.length(call, subject));
      case TO_STRING -> call.push(ToString.of(call, subject));
      case DESCRIBE_ERROR -> call.push(ErrorText.of(call).text());
    }
  }

  /** No poll follows this store, so it has to keep to the memory limit itself. */
  private static void set(Call call) {
    LuaContext context = call.context();
    if (call.has(2) && !context.heap().hasRoom(0) && !context.safepoints().makeRoom(0)) {
      throw new HeapExhausted();
    }
    try {
      Indexing.set(call, call.get(0), call.get(1), call.get(2));
    } catch (HeapExhausted e) {
      if (!context.safepoints().makeRoomAfter(e)) {
        throw e;
      }
      Indexing.set(call, call.get(0), call.get(1), call.get(2));
    }
  }
}
