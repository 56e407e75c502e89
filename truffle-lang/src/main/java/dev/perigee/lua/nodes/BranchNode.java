package dev.perigee.lua.nodes;

import dev.perigee.lua.runtime.ScriptFunction;

/** An instruction that jumps or goes on, and remembers which it has done. */
abstract class BranchNode extends ScriptNode {
  /** The first path that a subclass may use. */
  static final int SUBCLASS_PATH = 4;

  private static final int JUMPED = 1;
  private static final int WENT_ON = 2;

  private final int destination;
  private final boolean jumpsIf;

  BranchNode(ScriptFunction function, int pc) {
    super(function, pc);
    destination = code().d();
    jumpsIf = code().c() == 1;
  }

  final int branch(boolean condition) {
    return jumps(condition) ? jump() : goOn();
  }

  final boolean jumps(boolean condition) {
    return condition == jumpsIf;
  }

  final int jump() {
    enter(JUMPED);
    return destination;
  }

  final int goOn() {
    enter(WENT_ON);
    return pc + 1;
  }
}
