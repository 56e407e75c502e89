package dev.perigee.lua.runtime;

import dev.perigee.gc.heap.Collected;
import dev.perigee.gc.heap.Heap;
import dev.perigee.gc.heap.HeapExhausted;
import dev.perigee.gc.heap.Slots;
import dev.perigee.gc.memory.Vm;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.code.Site;
import dev.perigee.jit.tier.CallStack;
import dev.perigee.jit.tier.CompiledCode;
import dev.perigee.jit.tier.Link;
import dev.perigee.lua.heap.Metamethod;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.heap.ValueLists;
import dev.perigee.lua.heap.Values;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** What happens when the program stops at a poll: collection, installation, finalizers, signals. */
public final class Safepoints {
  /** The {@link Link} flag of a call that runs a finalizer. */
  public static final int FINALIZER = Link.FIRST_LANGUAGE_FLAG;

  /** The {@link Link} flag of a call that runs a hook. */
  public static final int HOOK = FINALIZER * 2;

  private final LuaContext context;
  private final Heap heap;
  private final long vm;
  private final ConcurrentLinkedQueue<Runnable> actions = new ConcurrentLinkedQueue<>();
  private final IdleTimer idleTimer;
  private volatile @Nullable Runnable check;
  private @Nullable BooleanSupplier lastResort;
  private boolean finalizing;
  private boolean closed;

  Safepoints(LuaContext context) {
    this.context = context;
    heap = context.heap();
    vm = heap.vm();
    idleTimer = new IdleTimer(heap);
  }

  /** From any thread: has the program run an action, which may throw, in the interpreter. */
  public synchronized void submit(Runnable action) {
    if (!closed) {
      actions.add(action);
      Vm.requestSafepoint(vm);
    }
  }

  /**
   * From any thread: has the program run a check, which may throw but runs no Lua. So it can run in
   * compiled code and in the middle of a search. Only one check waits at a time.
   */
  public synchronized void submitCheck(Runnable next) {
    if (!closed) {
      check = next;
      Vm.requestSafepoint(vm);
    }
  }

  /** Runs the check that waits, if one does. */
  public void runCheck() {
    Runnable due = check;
    if (due != null) {
      check = null;
      due.run();
    }
  }

  /** Sets what lets go of objects before memory is declared full; it tells whether it did. */
  public void setLastResort(BooleanSupplier releaser) {
    lastResort = releaser;
  }

  synchronized void close() {
    closed = true;
    idleTimer.close();
  }

  /** The program has made a weak table or an object with a finalizer, and may wait for a death. */
  public void expectWaiting() {
    if (context.jit().isEnabled()) {
      idleTimer.restart();
    }
  }

  /** Whether a finalizer is running, in which the collector takes no orders. */
  public boolean isFinalizing() {
    return finalizing;
  }

  /** The top frame is interpreted, and the transfer area is dead. */
  public void stop() {
    poll();
    runLua();
  }

  /** Returns whether the compiled top frame can go on; if not, it has been expanded. */
  boolean stopInCompiledCode(Site site) {
    Collected collected;
    try {
      collected = poll();
    } catch (RuntimeException | Error e) {
      stack().expand(site);
      throw e;
    }
    // Compiled code keeps what it has loaded across a poll, so no Lua may run and no entry vanish.
    boolean mayHaveCleared = collected == Collected.MAJOR && context.space().hasWeakTables();
    boolean mustRunLua = !actions.isEmpty() || !finalizing && heap.hasPendingFinalizers();
    if (CompiledCode.at(site).isValid() && !mayHaveCleared && !mustRunLua) {
      return true;
    }
    stack().expand(site);
    runLua();
    return false;
  }

  private Collected poll() {
    Collected collected;
    try {
      collected = collectIfDue();
    } catch (HeapExhausted e) {
      if (!collectAsLastResort() || !heap.hasRoom(0)) {
        throw e;
      }
      collected = Collected.MAJOR;
    } finally {
      // The heap has withdrawn the request, so an error must not keep the check from running.
      runCheck();
    }
    context.jit().installFinished();
    return collected;
  }

  private Collected collectIfDue() {
    stack().setBeforeInstruction(true);
    Collected collected = Collected.NOTHING;
    try {
      collected = heap.poll(stack().depth());
      if (idleTimer.takeDue()) {
        heap.collectFully();
        collected = Collected.MAJOR;
      }
    } finally {
      afterCollection(collected == Collected.MAJOR);
    }
    return collected;
  }

  /**
   * Collects fully, and tells whether this much more now fits. It runs no Lua. The top frame is
   * interpreted and has yet to start its instruction.
   */
  public boolean makeRoom(long bytes) {
    collectBeforeInstruction();
    return heap.hasRoom(bytes) || collectAsLastResort() && heap.hasRoom(bytes);
  }

  /** The same for a refusal, unless no collection can help it. */
  public boolean makeRoomAfter(HeapExhausted refusal) {
    return refusal.refusedBytes() > 0 && makeRoom(refusal.refusedBytes());
  }

  /** As {@link #makeRoom}. The transfer area is no root, so its values wait in a tuple. */
  public boolean makeRoomKeepingValues(long bytes) {
    Slots slots = heap.slots();
    int kept = slots.strong(ValueLists.pack(vm, 0));
    try {
      return makeRoom(bytes);
    } finally {
      ValueLists.unpack(vm, slots.get(kept), ValueLists.size(slots.get(kept)));
      slots.free(kept);
    }
  }

  private boolean collectAsLastResort() {
    boolean released = lastResort != null && lastResort.getAsBoolean();
    if (released) {
      collectBeforeInstruction();
    }
    return released;
  }

  private void collectBeforeInstruction() {
    stack().setBeforeInstruction(true);
    try {
      heap.collectFully();
    } finally {
      afterCollection(true);
    }
  }

  /** For {@code collectgarbage}: collects now, and runs the finalizers that come due. */
  public void collect(boolean fully) {
    if (fully) {
      stack().shrink();
      heap.collectFully();
    } else {
      heap.collectYoung();
    }
    afterCollection(fully);
    context.jit().installFinished();
    runLua();
  }

  private void afterCollection(boolean full) {
    stack().setBeforeInstruction(false);
    context.space().finishCollection();
    if (full) {
      context.jit().releaseUnusedCode();
    }
  }

  private void runLua() {
    runFinalizers();
    for (Runnable action = actions.poll(); action != null; action = actions.poll()) {
      if (!actions.isEmpty()) {
        Vm.requestSafepoint(vm);
      }
      action.run();
    }
  }

  void runFinalizers() {
    if (finalizing || !heap.hasPendingFinalizers()) {
      return;
    }
    Coroutine running = context.coroutines().running();
    Tracer tracer = running.tracer();
    finalizing = true;
    running.setTracer(null);
    try {
      for (long object = heap.nextToFinalize();
          object != Word.NONE;
          object = heap.nextToFinalize()) {
        runFinalizer(object);
      }
    } finally {
      finalizing = false;
      running.setTracer(tracer);
    }
  }

  private void runFinalizer(long object) {
    long finalizer = Metamethod.GC.of(vm, object);
    if (finalizer == Word.NIL) {
      return;
    }
    ValueLists.set(vm, object);
    if (!context.tryCall(finalizer, Word.NIL, FINALIZER | Link.BEFORE_INSTRUCTION)) {
      long error = ValueLists.at(vm, 0);
      String text = Values.isString(error) ? Strings.toJava(error) : "error object is not a string";
      context.warn("error in __gc (" + text + ")");
    }
  }

  private CallStack stack() {
    return context.coroutines().running().stack();
  }
}
