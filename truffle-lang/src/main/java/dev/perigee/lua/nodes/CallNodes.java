package dev.perigee.lua.nodes;

import com.oracle.truffle.api.nodes.ExplodeLoop;
import dev.perigee.gc.memory.Word;
import dev.perigee.gc.stack.Frame;
import dev.perigee.jit.guest.Control;
import dev.perigee.lua.bytecode.Instruction;
import dev.perigee.lua.bytecode.Opcode;
import dev.perigee.lua.heap.ValueLists;
import dev.perigee.lua.runtime.LuaFunction;
import dev.perigee.lua.runtime.ScriptFunction;
import org.jspecify.annotations.Nullable;

/** Instructions that pass lists of values: entry, calls, returns and varargs. */
final class CallNodes {
  private CallNodes() {}

  static final class Enter extends ScriptNode {
    private final int parameterCount;
    private final boolean vararg;
    private final ValueProfile count = new ValueProfile();
    @Child private Receiver parameters;

    Enter(ScriptFunction function) {
      super(function, 0);
      parameterCount = function.prototype().parameterCount();
      vararg = function.prototype().vararg();
      parameters = new Receiver(register(0), parameterCount);
    }

    @Override
    public boolean takesValues() {
      return true;
    }

    @Override
    public int execute(long vm, long frame) {
      if (vararg) {
        count.ofCount(vm);
      }
      parameters.receive(vm, frame);
      Frame.set(frame, ScriptFunction.SCRATCH_REGISTER, Word.NIL);
      if (vararg) {
        Frame.set(frame, LuaFunction.VARARGS_REGISTER, ValueLists.pack(vm, parameterCount));
      }
      return 1;
    }
  }

  static final class Call extends ScriptNode {
    private final int callee;
    private final RegisterList arguments;
    private final @Nullable ValueProfile openCount;
    @Child private CallSite site;
    @Child private @Nullable Receiver results;

    Call(ScriptFunction function, int pc) {
      super(function, pc);
      Instruction code = code();
      boolean tail = code.op() == Opcode.TAIL_CALL;
      callee = register(code.a());
      arguments = new RegisterList(callee + 1, code.b(), code.d() == 1);
      site = new CallSite(function, pc, tail);
      boolean open = tail || code.c() == Instruction.OPEN;
      results = open ? null : new Receiver(callee, code.c());
      openCount = open ? new ValueProfile() : null;
    }

    @Override
    public boolean takesValues() {
      return arguments.open();
    }

    @Override
    public int execute(long vm, long frame) {
      return site.call(vm, frame, Frame.get(frame, callee), arguments);
    }

    @Override
    public int resume(long vm, long frame) {
      if (results != null) {
        results.receive(vm, frame);
      } else if (openCount != null) {
        openCount.ofCount(vm);
      }
      return pc + 1;
    }
  }

  static final class Return extends ScriptNode {
    private final RegisterList values;

    Return(ScriptFunction function, int pc) {
      super(function, pc);
      values = new RegisterList(register(code().a()), code().b(), code().d() == 1);
    }

    @Override
    public boolean takesValues() {
      return values.open();
    }

    @Override
    public int execute(long vm, long frame) {
      values.pass(vm, frame);
      return Control.RETURN;
    }
  }

  /** A fixed number of varargs. */
  static final class Varargs extends ResultNode {
    private final int count;

    Varargs(ScriptFunction function, int pc) {
      super(function, pc);
      count = code().c();
    }

    @Override
    @ExplodeLoop
    public int execute(long vm, long frame) {
      long tuple = Frame.get(frame, LuaFunction.VARARGS_REGISTER);
      for (int i = 0; i < count; i++) {
        Frame.set(frame, target + i, ValueLists.element(tuple, i));
      }
      return pc + 1;
    }
  }

  static final class Pack extends ResultNode {
    Pack(ScriptFunction function, int pc) {
      super(function, pc);
    }

    @Override
    public boolean takesValues() {
      return true;
    }

    @Override
    public int execute(long vm, long frame) {
      return deliver(frame, ValueLists.pack(vm, 0));
    }
  }

  /** Opens the varargs, or what {@link Pack} saved. */
  static final class Unpack extends ScriptNode {
    private final int source;
    private final ValueProfile count = new ValueProfile();

    Unpack(ScriptFunction function, int pc, int source) {
      super(function, pc);
      this.source = source;
    }

    @Override
    public int execute(long vm, long frame) {
      long tuple = Frame.get(frame, source);
      ValueLists.unpack(vm, tuple, count.of(ValueLists.size(tuple)));
      return pc + 1;
    }
  }
}
