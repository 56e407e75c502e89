package dev.perigee.lua.lib.base;

import com.oracle.truffle.api.CompilerDirectives.CompilationFinal;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.HeapConstant;
import dev.perigee.jit.guest.InstructionNode;
import dev.perigee.jit.guest.Transfer;
import dev.perigee.lua.builtins.BuiltinNode;
import dev.perigee.lua.heap.Userdata;
import dev.perigee.lua.nodes.CaseProfile;
import dev.perigee.lua.runtime.Builtin;
import dev.perigee.lua.runtime.BuiltinFunction;
import dev.perigee.lua.runtime.Coroutine;
import dev.perigee.lua.runtime.Handover;

/** What schedulers ask about coroutines at every turn. */
enum CoroutineQuery implements Builtin {
  ISYIELDABLE,
  RUNNING,
  STATUS;

  @Override
  public InstructionNode[] build(BuiltinFunction function) {
    BuiltinNode node =
        switch (this) {
          case ISYIELDABLE -> new Yieldable(function);
          case RUNNING -> new Running(function);
          case STATUS -> new Status(function);
        };
    return node.alone();
  }

  private static final class Yieldable extends BuiltinNode {
    Yieldable(BuiltinFunction function) {
      super(function);
    }

    @Override
    public int execute(long vm, long frame) {
      long record =
          Transfer.count(vm) == 0 ? Handover.running(vm) : Userdata.recordOf(thread(vm, 0));
      return result(vm, Word.ofBoolean(Handover.canYield(vm, record)));
    }
  }

  private static final class Running extends BuiltinNode {
    Running(BuiltinFunction function) {
      super(function);
    }

    @Override
    public int execute(long vm, long frame) {
      return results(vm, Handover.runningThread(vm), Word.ofBoolean(Handover.isMainRunning(vm)));
    }
  }

  private static final class Status extends BuiltinNode {
    private final CaseProfile statuses = new CaseProfile();

    @CompilationFinal(dimensions = 1)
    private final HeapConstant[] names;

    Status(BuiltinFunction function) {
      super(function);
      Coroutine.Status[] all = Coroutine.Status.values();
      names = new HeapConstant[all.length];
      for (Coroutine.Status status : all) {
        names[status.ordinal()] = literal(status.text());
      }
    }

    @Override
    public int execute(long vm, long frame) {
      return name(vm, statuses.of(Handover.status(Userdata.recordOf(thread(vm, 0)))));
    }

    private int name(long vm, int status) {
      return result(vm, names[status].get(vm));
    }
  }
}
