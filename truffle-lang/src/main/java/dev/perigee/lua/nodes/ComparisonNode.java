package dev.perigee.lua.nodes;

import dev.perigee.gc.memory.Word;
import dev.perigee.lua.heap.ValueLists;
import dev.perigee.lua.runtime.ScriptFunction;

/** A comparison and its branch. */
abstract class ComparisonNode extends BranchNode {
  final Operand left;
  final Operand right;

  ComparisonNode(ScriptFunction function, int pc) {
    super(function, pc);
    left = operand(code().a());
    right = operand(code().b());
  }

  @Override
  public int resume(long vm, long frame) {
    return branch(Word.isTruthy(ValueLists.at(vm, 0)));
  }
}
