package dev.perigee.lua.inspect;

import dev.perigee.gc.heap.Heap;
import dev.perigee.jit.code.Backend;
import dev.perigee.jit.code.ExitArea;
import dev.perigee.jit.code.MachineCode;
import dev.perigee.jit.code.Probe;
import dev.perigee.jit.ir.SourcePoint;
import dev.perigee.jit.tier.CallStack;
import dev.perigee.jit.tier.FrameCursor;
import dev.perigee.jit.tier.Jit;
import dev.perigee.jit.x86.X86Backend;
import dev.perigee.lua.parser.Parser;
import dev.perigee.lua.runtime.Interpreter;
import dev.perigee.lua.runtime.LuaContext;
import dev.perigee.lua.runtime.LuaFunction;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Looks at the program's thread about once in each millisecond of processor time that it uses.
 *
 * <p>A probe gives the exact machine instruction. If that is not ours, Java's stack tells the
 * activity and the interpreter's top frame the line. They are read a moment apart while the program
 * runs on, so nothing here may follow a pointer into a guest stack or the heap.
 */
final class Sampler implements Runnable {
  private static final long PERIOD_NANOS = 1_000_000;

  private final LuaContext context;
  private final Sources sources;
  private final Profile profile = new Profile();
  private final Thread program = Thread.currentThread();
  private final Thread thread = new Thread(this, "perigee-sampler");
  private final ThreadMXBean clocks = ManagementFactory.getThreadMXBean();
  private final @Nullable Backend backend;
  private final @Nullable Probe probe;
  private volatile boolean stopped;

  /** The latest call of an interpreted builtin, from the user's code. */
  private @Nullable SourcePoint builtinCall;

  /** Samples the current thread. Without a back end there is only Java to look at. */
  Sampler(LuaContext context, Sources sources, @Nullable Backend backend) {
    this.context = context;
    this.sources = sources;
    this.backend = backend;
    probe = backend == null ? null : backend.probe(context.vm());
  }

  void start() {
    thread.setDaemon(true);
    thread.start();
  }

  Profile stop() {
    stopped = true;
    // The context may be freed next, so an interrupt must not cut this short.
    while (thread.isAlive()) {
      LockSupport.parkNanos(PERIOD_NANOS);
    }
    return profile;
  }

  /** On the program's thread. */
  void onBuiltin(CallStack stack) {
    FrameCursor caller = stack.cursor();
    while (caller.moveToCaller()) {
      if (caller.function().hasSource()) {
        builtinCall = new SourcePoint(null, caller.function(), caller.pc());
        return;
      }
    }
    builtinCall = null;
  }

  @Override
  public void run() {
    long counted = clocks.getThreadCpuTime(program.threadId());
    while (!stopped) {
      LockSupport.parkNanos(PERIOD_NANOS);
      long used = clocks.getThreadCpuTime(program.threadId()) - counted;
      if (used >= PERIOD_NANOS / 2 && !stopped) {
        counted += used;
        sample(used);
      }
    }
  }

  private void sample(long nanos) {
    Probe.Reading reading = probe == null ? null : probe.read();
    if (reading != null
        && (backend.isStub(reading.address()) || backend.codeAt(reading.address()) != null)) {
      if (!addCompiled(Activity.COMPILED, reading.address(), nanos)) {
        addHelper(reading.caller(), nanos);
      }
      return;
    }
    CallStack stack = context.coroutines().running().stack();
    LuaFunction top = (LuaFunction) stack.function();
    SourcePoint point = new SourcePoint(builtinCall, top, stack.pc());
    Activity activity = activityOf(program.getStackTrace());
    if (activity == Activity.HELPERS) {
      addHelper(ExitArea.guestAddress(context.vm()), nanos);
    } else if (activity == Activity.INTERPRETED && !top.isHidden()) {
      add(activity, point, nanos);
    } else {
      profile.add(activity, null, null, nanos);
    }
  }

  private void addHelper(long returnAddress, long nanos) {
    if (!addCompiled(Activity.HELPERS, returnAddress - 1, nanos)) {
      profile.add(Activity.HELPERS, null, null, nanos);
    }
  }

  /** Returns whether the address is in a guest function. */
  private boolean addCompiled(Activity activity, long address, long nanos) {
    MachineCode code = backend == null ? null : backend.codeAt(address);
    int offset = code == null ? 0 : (int) (address - code.entry());
    SourcePoint point = code == null ? null : code.lines().at(offset);
    if (point != null) {
      profile.addInstruction(code, offset, nanos);
      add(activity, point, nanos);
    }
    return point != null;
  }

  private void add(Activity activity, SourcePoint point, long nanos) {
    profile.add(
        point.function().hasSource() ? activity : Activity.BUILTINS,
        sources.define(point.function()),
        sources.lineOf(point),
        nanos);
  }

  /** Judges by the Java frames above the innermost dispatch loop. */
  static Activity activityOf(StackTraceElement[] frames) {
    Activity activity = Activity.INTERPRETED;
    for (StackTraceElement frame : frames) {
      String name = frame.getClassName();
      String method = frame.getMethodName();
      if (name.equals(Interpreter.class.getName())) {
        break;
      } else if (name.equals(Heap.class.getName())
          && (method.equals("poll") || method.startsWith("collect"))) {
        return Activity.COLLECTOR;
      } else if (name.equals(Jit.class.getName()) && method.equals("request")
          || name.equals(Parser.class.getName())) {
        return Activity.LOADING;
      } else if (name.equals(X86Backend.class.getName())) {
        activity = Activity.HELPERS;
      }
    }
    return activity;
  }
}
