package dev.perigee.lua.nodes;

import dev.perigee.gc.memory.Word;
import dev.perigee.gc.stack.Frame;
import dev.perigee.lua.runtime.ScriptFunction;

/** Jumps and truth tests. */
final class LogicNodes {
  private LogicNodes() {}

  static final class Jump extends ScriptNode {
    private final int destination;

    Jump(ScriptFunction function, int pc) {
      super(function, pc);
      destination = code().d();
    }

    @Override
    public int execute(long vm, long frame) {
      return destination;
    }

    /** One that only carries a line may stand between open values and their consumer. */
    @Override
    public boolean takesValues() {
      return destination == pc + 1 && function.instruction(destination).takesValues();
    }
  }

  static final class Not extends ResultNode {
    private final int source;

    Not(ScriptFunction function, int pc) {
      super(function, pc);
      source = register(code().b());
    }

    @Override
    public int execute(long vm, long frame) {
      return deliver(frame, Word.ofBoolean(!Word.isTruthy(Frame.get(frame, source))));
    }
  }

  static final class Test extends BranchNode {
    private final int source;

    Test(ScriptFunction function, int pc) {
      super(function, pc);
      source = register(code().a());
    }

    @Override
    public int execute(long vm, long frame) {
      return branch(Word.isTruthy(Frame.get(frame, source)));
    }
  }

  static final class TestSet extends BranchNode {
    private final int target;
    private final int source;

    TestSet(ScriptFunction function, int pc) {
      super(function, pc);
      target = register(code().a());
      source = register(code().b());
    }

    @Override
    public int execute(long vm, long frame) {
      long value = Frame.get(frame, source);
      if (jumps(Word.isTruthy(value))) {
        Frame.set(frame, target, value);
        return jump();
      }
      return goOn();
    }
  }
}
