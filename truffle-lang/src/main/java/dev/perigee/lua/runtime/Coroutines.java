package dev.perigee.lua.runtime;

import dev.perigee.gc.heap.Heap;
import dev.perigee.gc.memory.Memory;
import dev.perigee.gc.memory.Vm;
import dev.perigee.gc.memory.Word;
import dev.perigee.gc.stack.Frame;
import dev.perigee.jit.guest.Control;
import dev.perigee.jit.guest.HeapConstant;
import dev.perigee.jit.tier.CallStack;
import dev.perigee.lua.heap.Regions;
import dev.perigee.lua.heap.Userdata;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongUnaryOperator;

/**
 * Which coroutine runs, and how control passes between them. A switch swaps the stack that the
 * dispatch loop works on; values cross in the transfer area. The methods that switch return what
 * the calling instruction must return.
 */
public final class Coroutines {
  /** The bottom frame's instruction whose resume entry starts the body. */
  public static final int START = 0;

  private static final int FIRST_STACK_BYTES = 384;

  private final LuaContext context;
  private final long vm;
  private final BuiltinFunction bottom;
  private final BuiltinFunction switcher;

  /** The roots of a minor collection. */
  private final List<Coroutine> dirty = new ArrayList<>();

  private Coroutine running;
  private int expansions;
  private int invalidations;

  Coroutines(LuaContext context, BuiltinFunction bottom) {
    this.context = context;
    this.bottom = bottom;
    vm = context.vm();
    switcher = context.function(StackSwitch.SWITCH);
    context.jit().setSwitcher(switcher);
    long thread = create(Word.NIL);
    Coroutine main = Coroutine.of(vm, thread);
    Handover.set(main.record, Handover.SELF, thread);
    Handover.setStatus(main.record, Coroutine.Status.RUNNING);
    Vm.set(vm, Vm.RUNNING_STACK, main.record);
    running = main;
    Nesting.restore(vm, Nesting.forMain());
  }

  public Coroutine running() {
    return running;
  }

  /** The Lua value of the running coroutine. */
  public long runningThread() {
    return Handover.runningThread(vm);
  }

  /** A new suspended thread. */
  public long create(long body) {
    CallStack stack =
        new CallStack(context.jit(), context.heap().newStack(FIRST_STACK_BYTES), bottom);
    Coroutine coroutine =
        new Coroutine(stack, context.heap().newStack(Handover.RECORD_BYTES), switcher, body);
    touch(coroutine);
    long thread = Userdata.createThread(vm, coroutine, coroutine.record);
    Memory.storeInt(coroutine.record, Handover.PEER, Userdata.peerIndex(thread), Regions.COROUTINE);
    return thread;
  }

  /** Must be told of every store into a coroutine that is not running. */
  public void touch(Coroutine coroutine) {
    if (!coroutine.dirty) {
      coroutine.dirty = true;
      dirty.add(coroutine);
    }
  }

  /** Makes all of a coroutine's frames interpreted, so that their registers are in place. */
  public void expand(Coroutine coroutine) {
    coroutine.stack().expandAll();
    coroutine.expansions = expansions;
    touch(coroutine);
  }

  /**
   * Sees that no compiled frame, on any stack, runs again. The others expand when they next run.
   */
  public void expandEveryStack() {
    expansions++;
    withdrawOffers();
    expand(running);
  }

  /** What a builtin calls after {@link Handover} has chosen the next coroutine. */
  public HeapConstant switcher() {
    return context.closure(StackSwitch.SWITCH);
  }

  /** The switcher's work, when compiled code has not done it. */
  int swapStacks() {
    Coroutine leaving = running;
    swap();
    if (context.jit().hasCode() && leaving.tracer() == null) {
      leaving.offerToCompiledCode(Interpreter.limitOf(leaving.stack()));
    }
    return Control.SWITCH;
  }

  private void swap() {
    Vm.set(vm, Vm.RUNNING_STACK, Vm.get(vm, Vm.NEXT_STACK));
    catchUp();
    if (running.expansions != expansions) {
      expand(running);
    }
    touch(running);
  }

  /** Learns which coroutine compiled code has left running. */
  Coroutine catchUp() {
    running = at(Handover.running(vm));
    return running;
  }

  private Coroutine at(long record) {
    return (Coroutine)
        context.heap().peer((int) Memory.loadInt(record, Handover.PEER, Regions.COROUTINE));
  }

  /** Before compiled code runs: it must not switch to a stack that returns into dropped code. */
  void withdrawStaleOffers() {
    int now = context.jit().statistics().invalidations();
    if (now != invalidations) {
      invalidations = now;
      withdrawOffers();
    }
  }

  /** Only those that have run since the last collection are on offer. */
  private void withdrawOffers() {
    for (Coroutine coroutine : dirty) {
      if (!coroutine.released) {
        coroutine.stack();
      }
    }
  }

  /** Has a suspended or dead thread close its variables and die; {@link Coroutine#error} tells. */
  public int close(long thread) {
    Handover.enter(vm, thread, false);
    swap();
    CallStack stack = running.stack();
    stack.unwindToBottom(bottom);
    stack.clearRegisters();
    Frame.set(stack.frame(), Protection.NESTING, Nesting.save(vm));
    if (running.hasFailed()) {
      Protection.land(vm, stack.frame(), running.error());
      running.clearError();
    }
    stack.setPc(Protection.RECOVERY);
    return Control.SWITCH;
  }

  /** The running coroutine ends, with this error or {@link Word#NONE}. */
  public int finish(long error) {
    Coroutine ending = running;
    Handover.set(ending.record, Handover.ERROR, error);
    if (ending.stack().depth() == 0) {
      ending.stack().clearRegisters();
    }
    Handover.leave(vm, Coroutine.Status.DEAD);
    Handover.set(ending.record, Handover.NESTING, Word.ofSmallInteger(0));
    swap();
    return Control.SWITCH;
  }

  /** Kills the coroutines that {@code survivor} has resumed, when Java abandons a call. */
  void abandonAbove(Coroutine survivor) {
    while (running != survivor) {
      finish(Word.NONE);
    }
  }

  /** A full collection reaches the stacks through their threads. */
  void updateRoots(LongUnaryOperator relocate, boolean full) {
    for (long active = running.record;
        active != 0;
        active = Handover.raw(active, Handover.RESUMER)) {
      at(active).update(Handover.SELF, relocate);
    }
    if (full) {
      return;
    }
    YoungFinder finder = new YoungFinder(relocate);
    int kept = 0;
    for (Coroutine coroutine : dirty) {
      finder.found = coroutine == running;
      if (!coroutine.released) {
        coroutine.updateReferences(finder);
      }
      coroutine.dirty = finder.found;
      if (finder.found) {
        dirty.set(kept++, coroutine);
      }
    }
    dirty.subList(kept, dirty.size()).clear();
  }

  private final class YoungFinder implements LongUnaryOperator {
    private final LongUnaryOperator relocate;
    private boolean found;

    YoungFinder(LongUnaryOperator relocate) {
      this.relocate = relocate;
    }

    @Override
    public long applyAsLong(long word) {
      long moved = relocate.applyAsLong(word);
      found |= Heap.isYoung(vm, moved);
      return moved;
    }
  }
}
