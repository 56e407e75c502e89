package dev.perigee.lua.lib.load;

import dev.perigee.jit.guest.Control;
import dev.perigee.jit.guest.GuestFunction;
import dev.perigee.jit.guest.InstructionNode;
import dev.perigee.lua.builtins.BuiltinNode;
import dev.perigee.lua.heap.Closures;
import dev.perigee.lua.heap.LuaError;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.heap.ValueLists;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.runtime.Builtin;
import dev.perigee.lua.runtime.BuiltinFunction;

/** {@code dofile}, which calls the chunk from its own frame so that the chunk can yield. */
record DoFile(SourceFiles files) implements Builtin {
  @Override
  public String name() {
    return "dofile";
  }

  @Override
  public Style style() {
    return Style.INTERPRETED;
  }

  @Override
  public int registerCount() {
    return GuestFunction.CLOSURE_REGISTER + 1;
  }

  @Override
  public InstructionNode[] build(BuiltinFunction function) {
    return new Run(function, files).alone();
  }

  private static final class Run extends BuiltinNode {
    private final SourceFiles files;

    Run(BuiltinFunction function, SourceFiles files) {
      super(function);
      this.files = files;
    }

    @Override
    public int execute(long vm, long frame) {
      long chunk = files.load(has(vm, 0) ? Strings.toJava(string(vm, 0)) : null);
      if (!Values.isFunction(chunk)) {
        throw LuaError.of(chunk);
      }
      ValueLists.set(vm);
      return Control.call(vm, chunk, Closures.function(chunk));
    }

    @Override
    public int resume(long vm, long frame) {
      return Control.RETURN;
    }
  }
}
