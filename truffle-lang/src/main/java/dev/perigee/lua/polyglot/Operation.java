package dev.perigee.lua.polyglot;

import dev.perigee.gc.memory.Word;
import dev.perigee.lua.builtins.Call;
import dev.perigee.lua.builtins.JavaBuiltin;
import dev.perigee.lua.lib.ErrorText;
import dev.perigee.lua.lib.base.Indexing;
import dev.perigee.lua.lib.base.ToString;

/** What the host does to Lua values. Each may run metamethods, so each is a function to call. */
enum Operation implements JavaBuiltin {
  GET,
  SET,
  HAS,
  LENGTH,
  TO_STRING,
  DESCRIBE_ERROR;

  @Override
  public void call(Call call) {
    long subject = call.get(0);
    switch (this) {
      case GET -> call.push(Indexing.get(call, subject, call.get(1)));
      case SET -> Indexing.set(call, subject, call.get(1), call.get(2));
      case HAS -> call.push(Indexing.get(call, subject, call.get(1)) != Word.NIL);
      case LENGTH -> call.pushInteger(Indexing.length(call, subject));
      case TO_STRING -> call.push(ToString.of(call, subject));
      case DESCRIBE_ERROR -> call.push(ErrorText.of(call).text());
    }
  }
}
