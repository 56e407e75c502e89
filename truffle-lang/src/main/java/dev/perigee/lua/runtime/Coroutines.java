package dev.perigee.lua.runtime;

import dev.perigee.gc.heap.Heap;
import dev.perigee.gc.memory.Word;
import dev.perigee.gc.stack.Frame;
import dev.perigee.jit.guest.Control;
import dev.perigee.jit.tier.CallStack;
import dev.perigee.lua.heap.Roots;
import dev.perigee.lua.heap.Userdata;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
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
  private final Coroutine main;

  /** The roots of a minor collection. */
  private final List<Coroutine> dirty = new ArrayList<>();

  private Coroutine running;
  private int expansions;

  Coroutines(LuaContext context, BuiltinFunction bottom) {
    this.context = context;
    this.bottom = bottom;
    vm = context.vm();
    long thread = create(Word.NIL);
    main = Coroutine.of(vm, thread);
    main.self = thread;
    main.setStatus(Coroutine.Status.RUNNING);
    running = main;
    Nesting.restore(vm, Nesting.forMain());
  }

  public Coroutine running() {
    return running;
  }

  /** The Lua value of the running coroutine. */
  public long runningThread() {
    return running.self;
  }

  public boolean isMain(Coroutine coroutine) {
    return coroutine == main;
  }

  public boolean canYield(Coroutine coroutine) {
    return Nesting.canYield(coroutine == running ? Nesting.save(vm) : coroutine.nesting);
  }

  /** A new suspended thread. */
  public long create(long body) {
    CallStack stack =
        new CallStack(context.jit(), context.heap().newStack(FIRST_STACK_BYTES), bottom);
    Coroutine coroutine = new Coroutine(stack, body);
    touch(coroutine);
    return Userdata.createThread(vm, coroutine);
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
    expand(running);
  }

  /** Runs a suspended thread. */
  public int resume(long thread, Coroutine target) {
    enter(thread, target, true);
    return Control.SWITCH;
  }

  /** Has a suspended or dead thread close its variables and die; {@link Coroutine#error} tells. */
  public int close(long thread, Coroutine target) {
    enter(thread, target, false);
    CallStack stack = target.stack();
    stack.unwindToBottom(bottom);
    stack.clearRegisters();
    Frame.set(stack.frame(), Protection.NESTING, Nesting.save(vm));
    if (target.hasFailed()) {
      Protection.land(vm, stack.frame(), target.error);
      target.clearError();
    }
    stack.setPc(Protection.RECOVERY);
    return Control.SWITCH;
  }

  private void enter(long thread, Coroutine target, boolean mayYield) {
    target.nesting = Nesting.forResume(vm, target.nesting, mayYield);
    target.self = thread;
    target.resumer = running;
    switchTo(target, Coroutine.Status.NORMAL);
  }

  public int yield() {
    return leave(Coroutine.Status.SUSPENDED);
  }

  /** The running coroutine ends, with this error or {@link Word#NONE}. */
  public int finish(long error) {
    running.error = error;
    if (running.stack().depth() == 0) {
      running.stack().clearRegisters();
    }
    return leave(Coroutine.Status.DEAD);
  }

  private int leave(Coroutine.Status status) {
    Coroutine leaving = running;
    switchTo(Objects.requireNonNull(leaving.resumer), status);
    leaving.resumer = null;
    leaving.self = Word.NIL;
    if (status == Coroutine.Status.DEAD) {
      leaving.nesting = Word.ofSmallInteger(0);
    }
    return Control.SWITCH;
  }

  /** Kills the coroutines that {@code survivor} has resumed, when Java abandons a call. */
  void abandonAbove(Coroutine survivor) {
    while (running != survivor) {
      leave(Coroutine.Status.DEAD);
    }
  }

  private void switchTo(Coroutine target, Coroutine.Status left) {
    running.setStatus(left);
    running.toClose = Roots.get(vm, Roots.TO_CLOSE);
    running.nesting = Nesting.save(vm);
    running = target;
    target.setStatus(Coroutine.Status.RUNNING);
    Roots.set(vm, Roots.TO_CLOSE, target.toClose);
    target.toClose = Word.NIL;
    Nesting.restore(vm, target.nesting);
    if (target.expansions != expansions) {
      expand(target);
    }
    touch(target);
  }

  /** A full collection reaches the stacks through their threads. */
  void updateRoots(LongUnaryOperator relocate, boolean full) {
    for (Coroutine active = running; active != null; active = active.resumer) {
      active.self = relocate.applyAsLong(active.self);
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
