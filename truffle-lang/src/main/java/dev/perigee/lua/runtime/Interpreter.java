package dev.perigee.lua.runtime;

import dev.perigee.gc.heap.HeapExhausted;
import dev.perigee.gc.memory.Memory;
import dev.perigee.gc.memory.Region;
import dev.perigee.gc.memory.Vm;
import dev.perigee.gc.stack.Frame;
import dev.perigee.jit.code.Backend;
import dev.perigee.jit.code.Exit;
import dev.perigee.jit.code.Site;
import dev.perigee.jit.guest.Control;
import dev.perigee.jit.guest.GuestFunction;
import dev.perigee.jit.guest.InstructionNode;
import dev.perigee.jit.guest.Position;
import dev.perigee.jit.guest.Transfer;
import dev.perigee.jit.tier.CallStack;
import dev.perigee.jit.tier.CompiledCode;
import dev.perigee.jit.tier.FrameCursor;
import dev.perigee.jit.tier.Jit;
import dev.perigee.jit.tier.Link;
import dev.perigee.lua.heap.Closures;
import dev.perigee.lua.heap.LuaError;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * The dispatch loop. Calls, returns, coroutine switches, errors and the crossings to and from
 * compiled code all happen here, on guest stacks, so none of them nests in Java.
 *
 * <p>Each step returns a <em>request</em>: a pc of the top frame, a {@link Control} result, or one
 * of the constants below.
 */
public final class Interpreter {
  /** A Lua stack may hold this much, which is room for as many calls as PUC Lua allows. */
  private static final long MAX_STACK_BYTES = 64 << 20;

  /** Above the limit, for message handlers. */
  private static final long HANDLER_STACK_BYTES = 1 << 20;

  /** The frame that Java called has returned, or an error has been {@link #raise raised}. */
  private static final int DONE = -3;

  /** The top frame has its link and is to start the function in {@link Vm#CALLEE}. */
  private static final int START = -4;

  /** The top frame's instruction is to take its results. */
  private static final int RESUME = -5;

  /** The top frame has returned, and no hook is to hear of it. */
  private static final int POP = -6;

  private final LuaContext context;
  private final long vm;
  private final Jit jit;
  private final Coroutines coroutines;
  private final Unwinder unwinder;
  private Coroutine coroutine;
  private CallStack stack;
  private @Nullable LuaError raised;
  private long stackAllowance = MAX_STACK_BYTES;

  Interpreter(LuaContext context) {
    this.context = context;
    vm = context.vm();
    jit = context.jit();
    coroutines = context.coroutines();
    unwinder = new Unwinder(context);
    coroutine = coroutines.running();
    stack = coroutine.stack();
  }

  /**
   * Calls a function from Java, with its arguments and then its results in the transfer area. No
   * yield can cross the call. It may collect, and it may move the stack.
   *
   * @param flags for the callee's {@link Link}
   */
  public void call(long function, int flags) {
    if (stack.depth() + Frame.offsetOf(top().registerCount()) > stackAllowance) {
      throw allowHandler();
    }
    Nesting.enter(vm);
    Coroutine caller = coroutine;
    long nesting = Nesting.save(vm);
    Control.call(vm, function, 0);
    stack.push(flags | Link.FROM_JAVA);
    try {
      run(START);
    } catch (LuaError e) {
      throw e;
    } catch (RuntimeException | Error e) {
      abandon(caller, nesting);
      throw e;
    }
    Nesting.leave(vm);
  }

  /** An instruction returns this to raise an error, which costs much less than throwing it. */
  public int raise(LuaError error) {
    raised = error;
    return DONE;
  }

  private void run(int first) {
    // If the poll itself fails, as in a full heap, another before the same recovery would too.
    boolean pollFailed = false;
    for (int request = first; ; ) {
      try {
        if (request == Protection.RECOVERY && !pollFailed) {
          pollFailed = true;
          pollBefore(request);
        }
        pollFailed = false;
        dispatch(request);
      } catch (LuaError e) {
        raised = e;
      } catch (HeapExhausted e) {
        request = repeatAfterCollection(e);
        if (raised == null) {
          continue;
        }
      } catch (OutOfMemoryError e) {
        raised = context.memoryError();
      }
      LuaError error = raised;
      if (error == null) {
        return;
      }
      raised = null;
      request = unwinder.recover(error);
    }
  }

  /** Garbage may be all that was in the way, so an instruction that allows it gets one more try. */
  private int repeatAfterCollection(HeapExhausted refusal) {
    try {
      InstructionNode instruction =
          refusal.refusedBytes() == 0 ? null : top().instructions()[stack.pc()];
      if (instruction != null && instruction.isRepeatable() && collectFor(instruction, refusal)) {
        return instruction.execute(vm, stack.frame());
      }
    } catch (LuaError e) {
      return raise(e);
    } catch (HeapExhausted | OutOfMemoryError expected) {
      // It was not.
    }
    return raise(context.memoryError());
  }

  private boolean collectFor(InstructionNode instruction, HeapExhausted refusal) {
    return instruction.takesValues()
        ? context.safepoints().makeRoomKeepingValues(refusal.refusedBytes())
        : context.safepoints().makeRoomAfter(refusal);
  }

  /** Drops the frames of a call that a Java exception has ended; no Lua code sees that. */
  private void abandon(Coroutine caller, long nesting) {
    coroutines.abandonAbove(caller);
    coroutine = caller;
    stack = caller.stack();
    FrameCursor cursor = stack.cursor();
    while ((cursor.flags() & Link.FROM_JAVA) == 0) {
      cursor.moveToCaller();
    }
    stack.unwindTo(cursor);
    stack.pop();
    Nesting.restore(vm, nesting);
    Nesting.leave(vm);
  }

  private void dispatch(int first) {
    int request = first;
    while (request != DONE) {
      if (request >= 0) {
        request = coroutine.tracer() == null ? interpret(request) : step(request);
      } else if (request < POP) {
        request = enter(request);
      } else if (request == Control.RETURN) {
        Tracer tracer = coroutine.tracer();
        if (tracer != null) {
          tracer.onReturn();
        }
        request = leave();
      } else if (request == POP) {
        request = leave();
      } else if (request == START) {
        request = start(functionAt((int) Closures.function(callee())));
      } else {
        coroutine = coroutines.running();
        stack = coroutine.stack();
        request = resume();
      }
    }
  }

  private int interpret(int first) {
    CallStack current = stack;
    InstructionNode[] instructions = top().instructions();
    long frame = current.frame();
    for (int pc = first; ; ) {
      InstructionNode instruction = instructions[pc];
      current.setPc(pc);
      instruction.countExecution();
      int next = instruction.execute(vm, frame);
      if (next <= pc) {
        return next < 0 ? next : backEdge(next);
      }
      pc = next;
    }
  }

  /** Runs one instruction under a hook. */
  private int step(int pc) {
    int previous = stack.pc();
    stack.setPc(pc);
    if (previous == 0 || pc <= previous) {
      pollBefore(pc);
    }
    Tracer tracer = coroutine.tracer();
    if (tracer != null && !top().isBuiltin()) {
      tracer.onInstruction(previous);
    }
    InstructionNode instruction = top().instructions()[pc];
    instruction.countExecution();
    return instruction.execute(vm, stack.frame());
  }

  private int resume() {
    int pc = stack.pc();
    int next = top().instructions()[pc].resume(vm, stack.frame());
    if (next < 0) {
      return next;
    } else if (coroutine.tracer() != null) {
      pollBefore(next);
      // The hook's next event depends on which instruction came before.
      stack.setPc(pc);
      return next;
    } else if (next <= pc) {
      return backEdge(next);
    }
    pollBefore(next);
    return next;
  }

  /**
   * Leaving a deep recursion, by returns or by errors, can allocate much and make no call. Only
   * calls and loops may lead here: a finalizer must not run in the middle of {@code n = n + 1}.
   */
  private void pollBefore(int pc) {
    if (Vm.shouldStop(vm) && !top().instructions()[pc].takesValues()) {
      stack.setPc(pc);
      context.safepoints().stop();
    }
  }

  private int enter(int request) {
    LuaFunction callee = functionAt(Control.calledFunction(request));
    if (Control.isTailCall(request)) {
      stack.markTailCall();
    } else {
      stack.push(0);
    }
    return start(callee);
  }

  private int start(LuaFunction callee) {
    // A switch has already changed the coroutines' states, and needs no room.
    if (stack.depth() > stackAllowance && callee.registerCount() > 0) {
      overflow();
    }
    stack.start(callee);
    if (callee instanceof BuiltinFunction) {
      stack.clearRegisters();
      Observer observer = context.observer();
      if (observer != null) {
        observer.onBuiltin(stack);
      }
    }
    Frame.set(stack.frame(), GuestFunction.CLOSURE_REGISTER, callee());
    Tracer tracer = coroutine.tracer();
    if (tracer != null && callee instanceof BuiltinFunction) {
      tracer.onCall();
      return 0;
    }
    CompiledCode code = tracer == null ? jit.onCall(callee.codeState()) : null;
    if (code != null && makeRoom(code)) {
      return compiled(jit.backend().call(vm, stack.frame(), code.machine().entry()));
    }
    InstructionNode entry = callee.instructions()[0];
    entry.countExecution();
    int next = entry.execute(vm, stack.frame());
    if (next > 0 && callee instanceof ScriptFunction) {
      stack.setPc(next);
      if (tracer != null) {
        tracer.onCall();
        stack.setPc(0);
      } else if (Vm.shouldStop(vm)) {
        context.safepoints().stop();
      }
    }
    return next;
  }

  /** The top frame has only its link, so the error is raised in its caller. */
  private void overflow() {
    stack.pop();
    throw allowHandler();
  }

  private LuaError allowHandler() {
    if (stackAllowance > MAX_STACK_BYTES) {
      return LuaError.inHandler();
    }
    stackAllowance += HANDLER_STACK_BYTES;
    return LuaError.here("stack overflow");
  }

  /** Takes back what an overflow allowed its handler, once the stack has unwound. */
  void afterUnwinding() {
    if (stackAllowance > MAX_STACK_BYTES
        && coroutines.running().stack().depth() < MAX_STACK_BYTES) {
      stackAllowance = MAX_STACK_BYTES;
      coroutines.running().stack().shrink();
    }
  }

  private int leave() {
    if (stack.returnsToCompiledCode()) {
      prepareForCompiledCode();
      return compiled(jit.backend().returnFrom(vm, stack.frame()));
    }
    return (stack.pop() & Link.FROM_JAVA) != 0 ? DONE : resume();
  }

  private int backEdge(int pc) {
    stack.setPc(pc);
    if (Vm.shouldStop(vm)) {
      context.safepoints().stop();
    }
    LuaFunction function = top();
    CompiledCode code =
        function instanceof ScriptFunction && coroutine.tracer() == null
            ? jit.onBackEdge(function.codeState(), pc)
            : null;
    if (code == null || !makeRoom(code)) {
      return pc;
    }
    // On-stack replacement: the code takes the live registers as arguments, and then the frame.
    BitSet live = function.liveBefore(pc);
    int count = 0;
    for (int register = live.nextSetBit(0);
        register >= 0;
        register = live.nextSetBit(register + 1)) {
      Transfer.set(vm, count++, Frame.get(stack.frame(), register));
    }
    return compiled(jit.backend().call(vm, stack.frame(), code.machine().entry()));
  }

  /** Readies the top frame for this code, unless its frame would pass the limit. */
  private boolean makeRoom(CompiledCode code) {
    int size = code.machine().frameSize();
    if (stack.depth() + size + Frame.BODY > stackAllowance) {
      return false;
    }
    stack.reserve(size);
    prepareForCompiledCode();
    return true;
  }

  private void prepareForCompiledCode() {
    stack.prepareForCompiledCode();
    coroutines.withdrawStaleOffers();
    Vm.set(vm, Vm.STACK_LIMIT, Math.min(stack.limit(), stack.base() + stackAllowance));
  }

  /** How far compiled code may go on a stack that is handling no overflow. */
  static long limitOf(CallStack stack) {
    return Math.min(stack.limit(), stack.base() + MAX_STACK_BYTES);
  }

  /** Takes the top frame from compiled code, which may have switched stacks. */
  private void takeOver(long frame, @Nullable Site poll) {
    if (Handover.running(vm) != coroutine.record) {
      coroutine = coroutines.catchUp();
      stack = coroutine.stack();
    }
    stack.takeOver(frame, poll);
  }

  /** Serves compiled code until it needs the interpreter. */
  private int compiled(Exit first) {
    Backend backend = jit.backend();
    for (Exit exit = first; ; ) {
      if (jit.count(exit) == Exit.JAVA) {
        exit = runJavaRoutine(backend);
        continue;
      }
      long frame = backend.exitFrame(vm);
      if (exit == Exit.CALL || exit == Exit.RETURN) {
        takeOver(frame, null);
        return exit == Exit.CALL ? START : POP;
      }
      Site site = backend.exitSite(vm);
      if (exit == Exit.DEOPTIMIZE) {
        takeOver(frame, null);
        jit.onDeoptimization(site);
        Position.Phase phase = stack.expand(site);
        // Code without a poll of its own would otherwise never let its successor be installed.
        jit.installFinished();
        return phase == Position.Phase.RESUME ? RESUME : stack.pc();
      }
      takeOver(frame, site);
      if (!context.safepoints().stopInCompiledCode(site)) {
        return stack.pc();
      }
      prepareForCompiledCode();
      exit = backend.resumeAfterPoll(vm, stack.frame(), site);
    }
  }

  private Exit runJavaRoutine(Backend backend) {
    try {
      return backend.runJavaRoutine(vm);
    } catch (RuntimeException | Error e) {
      takeOver(backend.exitFrame(vm), null);
      stack.expand(backend.exitSite(vm));
      throw e;
    }
  }

  private long callee() {
    return Memory.loadValue(vm, Vm.CALLEE, Region.CONTEXT);
  }

  private LuaFunction top() {
    return (LuaFunction) stack.function();
  }

  private LuaFunction functionAt(int slot) {
    return (LuaFunction) jit.functionAt(slot);
  }
}
