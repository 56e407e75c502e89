package dev.perigee.lua.nodes;

import com.oracle.truffle.api.CompilerDirectives;
import com.oracle.truffle.api.CompilerDirectives.CompilationFinal;
import com.oracle.truffle.api.nodes.ExplodeLoop;
import dev.perigee.gc.memory.Word;
import dev.perigee.gc.stack.Frame;
import dev.perigee.lua.bytecode.Prototype;
import dev.perigee.lua.heap.Cells;
import dev.perigee.lua.heap.Closures;
import dev.perigee.lua.runtime.CapturedVariable;
import dev.perigee.lua.runtime.ScriptFunction;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Instructions that move values between registers, literals and cells. */
final class VariableNodes {
  private VariableNodes() {}

  static final class Move extends ResultNode {
    private final Operand source;

    Move(ScriptFunction function, int pc) {
      super(function, pc);
      source = operand(code().b());
    }

    @Override
    public int execute(long vm, long frame) {
      return deliver(frame, source.get(vm, frame));
    }
  }

  static final class LoadNil extends ResultNode {
    private final int count;

    LoadNil(ScriptFunction function, int pc) {
      super(function, pc);
      count = code().b();
    }

    @Override
    @ExplodeLoop
    public int execute(long vm, long frame) {
      for (int i = 0; i < count; i++) {
        Frame.set(frame, target + i, Word.NIL);
      }
      return pc + 1;
    }
  }

  static final class NewCell extends ResultNode {
    private final CapturedVariable declaration;

    NewCell(ScriptFunction function, int pc) {
      super(function, pc);
      declaration = function.captured(code().c());
    }

    @Override
    public int execute(long vm, long frame) {
      declaration.noteNewCell();
      return deliver(frame, Cells.of(vm, Frame.get(frame, target)));
    }
  }

  static final class Get extends ResultNode {
    private final Variable variable;

    Get(ScriptFunction function, int pc, Variable variable) {
      super(function, pc);
      this.variable = variable;
    }

    @Override
    public int execute(long vm, long frame) {
      return deliver(frame, variable.get(vm, frame));
    }
  }

  static final class Assign extends ScriptNode {
    private final Variable variable;
    private final Operand source;

    Assign(ScriptFunction function, int pc, Variable variable) {
      super(function, pc);
      this.variable = variable;
      source = operand(code().b());
    }

    @Override
    public int execute(long vm, long frame) {
      variable.set(vm, frame, source.get(vm, frame));
      return pc + 1;
    }
  }

  static final class NewClosure extends ResultNode {
    @CompilationFinal(dimensions = 1)
    private final Variable[] captures;

    @CompilationFinal private @Nullable ScriptFunction child;

    NewClosure(ScriptFunction function, int pc) {
      super(function, pc);
      List<Prototype.Upvalue> upvalues = function.prototype().children().get(code().b()).upvalues();
      captures = new Variable[upvalues.size()];
      for (int i = 0; i < captures.length; i++) {
        Prototype.Upvalue upvalue = upvalues.get(i);
        captures[i] =
            upvalue.register() >= 0
                ? Variable.ofCell(function, upvalue.register(), upvalue.index())
                : Variable.ofUpvalue(function, upvalue.index());
      }
    }

    @Override
    @ExplodeLoop
    public int execute(long vm, long frame) {
      if (child == null) {
        CompilerDirectives.transferToInterpreterAndInvalidate();
        child = function.child(code().b());
      }
      long closure = Closures.allocate(vm, child.slot(), captures.length, child.isBuiltin());
      for (int i = 0; i < captures.length; i++) {
        Closures.initCell(closure, i, captures[i].cell(frame));
      }
      return deliver(frame, closure);
    }
  }
}
