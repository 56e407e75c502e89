package dev.perigee.lua.lib;

import dev.perigee.gc.memory.Word;
import dev.perigee.lua.builtins.Call;
import dev.perigee.lua.heap.Concatenation;
import dev.perigee.lua.heap.LuaType;
import dev.perigee.lua.heap.Metamethod;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.heap.Values;

/**
 * How an uncaught error reads, one byte in each char.
 *
 * @param isOwn whether the error's {@code __tostring} gave it, in which case nothing is to be added
 */
public record ErrorText(String text, boolean isOwn) {
  /** Of the call's first argument. It may run Lua. */
  public static ErrorText of(Call call) {
    if (Concatenation.accepts(call.get(0))) {
      return new ErrorText(call.text(0), false);
    }
    long method = Metamethod.TOSTRING.of(call.vm(), call.get(0));
    long text = method == Word.NIL ? Word.NIL : call.invoke(method, call.get(0));
    return Values.isString(text)
        ? new ErrorText(Strings.toJava(text), true)
        : new ErrorText("(error object is a " + LuaType.of(call.get(0)).text() + " value)", false);
  }
}
