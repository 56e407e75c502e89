package dev.perigee.lua.lib.base;

import dev.perigee.gc.memory.Word;
import dev.perigee.lua.builtins.Call;
import dev.perigee.lua.builtins.JavaBuiltin;
import dev.perigee.lua.heap.Concatenation;
import dev.perigee.lua.heap.LuaType;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.heap.ValueLists;
import dev.perigee.lua.parser.SyntaxError;
import java.io.ByteArrayOutputStream;
import org.jspecify.annotations.Nullable;

/** {@code load}. */
enum Load implements JavaBuiltin {
  LOAD;

  @Override
  public void call(Call call) {
    String mode = call.text(2, "bt");
    if (Concatenation.accepts(call.get(0))) {
      long source = call.string(0);
      String name = call.has(1) ? call.text(1) : Strings.toJava(source);
      finish(call, Strings.toBytes(source), name, mode);
      return;
    }
    String name = call.text(1, "=(load)");
    call.ofType(0, LuaType.FUNCTION);
    byte[] chunk = readPieces(call);
    if (chunk != null) {
      finish(call, chunk, name, mode);
    }
  }

  /** Null if the reader fails; the results are then set. */
  private static byte @Nullable [] readPieces(Call call) {
    long vm = call.vm();
    ByteArrayOutputStream chunk = new ByteArrayOutputStream();
    while (true) {
      boolean succeeded = call.context().tryCall(call.get(0));
      long piece = ValueLists.at(vm, 0);
      ValueLists.set(vm);
      if (!succeeded) {
        return fail(vm, piece);
      } else if (piece != Word.NIL && !Concatenation.accepts(piece)) {
        return fail(vm, call.error("reader function must return a string").value());
      }
      long text = piece == Word.NIL ? Strings.empty(vm) : ToString.raw(vm, piece);
      if (Strings.length(text) == 0) {
        return chunk.toByteArray();
      } else if (chunk.size() + Strings.length(text) > Strings.MAX_LENGTH) {
        return fail(vm, call.context().memoryError().value());
      }
      chunk.writeBytes(Strings.toBytes(text));
    }
  }

  private static byte @Nullable [] fail(long vm, long error) {
    ValueLists.set(vm, Word.NIL, error);
    return null;
  }

  private static void finish(Call call, byte[] chunk, String name, String mode) {
    long environment = call.count() > 3 ? call.get(3) : call.context().globals();
    int terminator = name.indexOf('\0');
    String chunkName = terminator < 0 ? name : name.substring(0, terminator);
    try {
      call.push(Loader.load(call.context(), chunk, chunkName, mode, environment));
    } catch (SyntaxError e) {
      fail(call.vm(), Strings.of(call.vm(), e.getMessage()));
    }
  }
}
