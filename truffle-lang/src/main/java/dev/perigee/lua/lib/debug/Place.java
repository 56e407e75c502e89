package dev.perigee.lua.lib.debug;

import dev.perigee.gc.stack.Frame;
import dev.perigee.lua.heap.Cells;
import dev.perigee.lua.heap.ValueLists;
import dev.perigee.lua.runtime.CapturedVariable;
import dev.perigee.lua.runtime.LuaFunction;

/** Where the value of a variable that the debug library can name is kept. */
sealed interface Place {
  long get();

  void set(long vm, long value);

  /** A live register that holds a value of the program's. */
  record Register(long frame, int index) implements Place {
    @Override
    public long get() {
      return Frame.get(frame, index);
    }

    @Override
    public void set(long vm, long value) {
      Frame.set(frame, index, value);
    }
  }

  record Cell(long cell, CapturedVariable variable) implements Place {
    @Override
    public long get() {
      return Cells.get(cell);
    }

    @Override
    public void set(long vm, long value) {
      variable.startVarying();
      Cells.set(vm, cell, value);
    }
  }

  /** Tuples never change, so a store gives the frame a new one. */
  record Vararg(long frame, int index) implements Place {
    @Override
    public long get() {
      return ValueLists.element(tuple(), index);
    }

    @Override
    public void set(long vm, long value) {
      Frame.set(frame, LuaFunction.VARARGS_REGISTER, ValueLists.with(vm, tuple(), index, value));
    }

    private long tuple() {
      return Frame.get(frame, LuaFunction.VARARGS_REGISTER);
    }
  }

  /** An argument or a result that waits for a hook to return. */
  record InTransit(Hook hook, int index) implements Place {
    @Override
    public long get() {
      return hook.savedValue(index);
    }

    @Override
    public void set(long vm, long value) {
      hook.setSavedValue(index, value);
    }
  }

  /** A value that is dead, or that a builtin relies on. Stores have no effect. */
  record Sealed(long value) implements Place {
    @Override
    public long get() {
      return value;
    }

    @Override
    public void set(long vm, long ignored) {}
  }
}
