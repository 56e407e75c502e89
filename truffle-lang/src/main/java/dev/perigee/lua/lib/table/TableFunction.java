package dev.perigee.lua.lib.table;

import dev.perigee.jit.guest.InstructionNode;
import dev.perigee.lua.builtins.BuiltinNode;
import dev.perigee.lua.runtime.Builtin;
import dev.perigee.lua.runtime.BuiltinFunction;
import dev.perigee.lua.runtime.Routine;
import org.jspecify.annotations.Nullable;

/** The functions of the library, each with the instructions that it is made of. */
enum TableFunction implements Builtin {
  CONCAT,
  INSERT,
  MOVE,
  PACK,
  REMOVE,
  SORT,
  UNPACK;

  @Override
  public int registerCount() {
    return ListNode.REGISTER_COUNT;
  }

  @Override
  public InstructionNode[] build(BuiltinFunction function) {
    return switch (this) {
      case CONCAT -> list(function, ConcatNode.GATHER, start(function, false));
      case INSERT -> list(function, InsertNode.INSERT, null);
      case MOVE -> MoveNode.build(function);
      case PACK -> new PackNode(function).alone();
      case REMOVE -> list(function, RemoveNode.REMOVE, null);
      case SORT -> list(function, SortNode.SORT, new SortNode.Verdict(function));
      case UNPACK -> list(function, UnpackNode.GATHER, start(function, false));
    };
  }

  private InstructionNode[] list(
      BuiltinFunction function, Routine general, @Nullable BuiltinNode last) {
    return ListNode.layOut(start(function, false), start(function, true), general, last);
  }

  private ListNode start(BuiltinFunction function, boolean measured) {
    return switch (this) {
      case CONCAT -> new ConcatNode(function, measured);
      case INSERT -> new InsertNode(function, measured);
      case REMOVE -> new RemoveNode(function, measured);
      case SORT -> new SortNode(function, measured);
      case UNPACK -> new UnpackNode(function, measured);
      case MOVE, PACK -> throw new IllegalStateException("takes no length");
    };
  }
}
