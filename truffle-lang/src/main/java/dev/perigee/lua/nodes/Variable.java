package dev.perigee.lua.nodes;

import com.oracle.truffle.api.CompilerDirectives;
import dev.perigee.gc.stack.Frame;
import dev.perigee.jit.guest.GuestFunction;
import dev.perigee.lua.heap.Cells;
import dev.perigee.lua.heap.Closures;
import dev.perigee.lua.runtime.CapturedVariable;
import dev.perigee.lua.runtime.Known;
import dev.perigee.lua.runtime.ScriptFunction;

/** A captured variable as one instruction reaches it: through a register or through the closure. */
record Variable(CapturedVariable declaration, int register, int upvalue) {
  static Variable ofUpvalue(ScriptFunction function, int index) {
    return new Variable(function.upvalue(index), -1, index);
  }

  static Variable ofCell(ScriptFunction function, int register, int captured) {
    return new Variable(function.captured(captured), ScriptNode.register(register), -1);
  }

  long cell(long frame) {
    return register >= 0
        ? Frame.get(frame, register)
        : Closures.cell(Frame.get(frame, GuestFunction.CLOSURE_REGISTER), upvalue);
  }

  long get(long vm, long frame) {
    if (CompilerDirectives.inInterpreter()) {
      long value = Cells.get(cell(frame));
      declaration.noteRead(value);
      return value;
    }
    Known known = declaration.known();
    return known != null && known.holds() ? known.get(vm) : Cells.get(cell(frame));
  }

  void set(long vm, long frame, long value) {
    declaration.noteStore();
    Cells.set(vm, cell(frame), value);
  }
}
