package dev.perigee.lua.lib.string;

import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.Control;
import dev.perigee.jit.guest.InstructionNode;
import dev.perigee.lua.builtins.BuiltinNode;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.runtime.Builtin;
import dev.perigee.lua.runtime.BuiltinFunction;

/** The functions that pack values in binary strings. */
enum Packing implements Builtin {
  PACK,
  PACKSIZE,
  UNPACK;

  @Override
  public InstructionNode[] build(BuiltinFunction function) {
    BuiltinNode node =
        switch (this) {
          case PACK -> new Pack(function);
          case PACKSIZE -> new Size(function);
          case UNPACK -> new Unpack(function);
        };
    return node.alone();
  }

  private static final class Pack extends StringNode {
    Pack(BuiltinFunction function) {
      super(function);
    }

    @Override
    public boolean isRepeatable() {
      return true;
    }

    @Override
    public int execute(long vm, long frame) {
      long packed = Packer.pack(vm, string(vm, 0));
      PackFault.check(context, vm, packed == Word.NIL);
      return result(vm, packed);
    }
  }

  private static final class Size extends StringNode {
    Size(BuiltinFunction function) {
      super(function);
    }

    @Override
    public int execute(long vm, long frame) {
      long size = PackFormat.totalSize(vm, string(vm, 0));
      PackFault.check(context, vm, size == PackFormat.FAILED);
      return result(vm, Word.ofSmallInteger(size));
    }
  }

  private static final class Unpack extends StringNode {
    Unpack(BuiltinFunction function) {
      super(function);
    }

    @Override
    public boolean isRepeatable() {
      return true;
    }

    @Override
    public int execute(long vm, long frame) {
      long format = string(vm, 0);
      long data = string(vm, 1);
      long from = Offsets.start(integer(vm, 2, 1), Strings.length(data));
      require(from <= Strings.length(data), 2, "initial position out of string");
      PackFault.check(context, vm, !Unpacker.unpack(vm, format, data, from));
      return Control.RETURN;
    }
  }
}
