package dev.perigee.jit.tier;

import dev.perigee.gc.heap.Heap;
import dev.perigee.gc.memory.Memory;
import dev.perigee.gc.memory.Region;
import dev.perigee.gc.memory.Vm;
import dev.perigee.jit.code.Backend;
import dev.perigee.jit.code.CodeCacheFullException;
import dev.perigee.jit.code.Exit;
import dev.perigee.jit.code.MachineCode;
import dev.perigee.jit.code.Site;
import dev.perigee.jit.eval.Bailout;
import dev.perigee.jit.guest.GuestFunction;
import dev.perigee.jit.guest.Program;
import dev.perigee.jit.guest.Speculation;
import dev.perigee.jit.ir.Reason;
import dev.perigee.jit.trace.CompilationTrace;
import dev.perigee.jit.trace.Deoptimization;
import dev.perigee.jit.trace.JitObserver;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One context's functions and their code. Only {@link #functionAt} is for other threads. */
public final class Jit implements Program {
  private static final int NEVER = Integer.MAX_VALUE;
  private static final int THRESHOLD = 1000;
  private static final int EAGER_THRESHOLD = 2;

  private final long vm;
  private final JitOptions options;
  private final JitStatistics statistics = new JitStatistics();
  private final CompilerThread compiler;
  private final Set<CompiledCode> installed = new HashSet<>();
  private final List<CompiledCode> retired = new ArrayList<>();
  private volatile @Nullable GuestFunction[] functions = new GuestFunction[1024];

  /** Known from the first installation on; until then no native code runs. */
  private @Nullable Backend backend;

  private @Nullable GuestFunction switcher;
  private @Nullable JitObserver observer;
  private long codeBytes;
  private long returnStub;
  private long deoptimizeOnReturnStub;

  public Jit(long vm, JitOptions options) {
    this.vm = vm;
    this.options = options;
    compiler = new CompilerThread(vm);
  }

  public boolean isEnabled() {
    return options.mode() != JitOptions.Mode.OFF;
  }

  /** Whether a pass has been left on. */
  public boolean usesPass(String pass) {
    return !options.disabledPasses().contains(pass);
  }

  public JitStatistics statistics() {
    return statistics;
  }

  public void setObserver(JitObserver value) {
    observer = value;
  }

  /** Only once there is compiled code. */
  public Backend backend() {
    return Objects.requireNonNull(backend);
  }

  long vm() {
    return vm;
  }

  /** Makes a function callable through its slot. It is compiled only if {@code compiles}. */
  public CodeState register(GuestFunction function, boolean compiles) {
    int index = indexOf(function.slot());
    if (index >= functions.length) {
      functions = Arrays.copyOf(functions, index * 2);
    }
    functions[index] = function;
    if (backend != null) {
      setEntry(function, backend.interpretStub());
    }
    return new CodeState(function, compiles ? firstThreshold() : NEVER);
  }

  /** Names the function whose calls from compiled code switch stacks. */
  public void setSwitcher(GuestFunction function) {
    switcher = function;
  }

  /** Whether any native code can run. */
  public boolean hasCode() {
    return backend != null;
  }

  /** For a function that has been collected. */
  public void unregister(GuestFunction function) {
    functions[indexOf(function.slot())] = null;
  }

  @Override
  public @Nullable GuestFunction functionAt(int slot) {
    GuestFunction[] all = functions;
    int index = indexOf(slot);
    return index >= 0 && index < all.length ? all[index] : null;
  }

  private static int indexOf(int slot) {
    return slot - Vm.SLOTS >> 4;
  }

  private int firstThreshold() {
    int chosen = options.stress().threshold();
    return switch (options.mode()) {
      case OFF -> NEVER;
      case ON -> chosen > 0 ? chosen : THRESHOLD;
      case EAGER -> chosen > 0 ? chosen : EAGER_THRESHOLD;
    };
  }

  /** Counts a call; gives the code to run it with, if there is any. */
  public @Nullable CompiledCode onCall(CodeState state) {
    if (state.entry == null && isHot(state)) {
      request(state, 0);
    }
    return state.entry;
  }

  /** Counts a back edge; gives the code that takes over at that loop head, if there is any. */
  public @Nullable CompiledCode onBackEdge(CodeState state, int pc) {
    if (!state.loops.isEmpty()) {
      CompiledCode code = state.loops.get(pc);
      if (code != null) {
        return code;
      }
    }
    if (isHot(state)) {
      request(state, pc);
    }
    return null;
  }

  private static boolean isHot(CodeState state) {
    if (state.heat < NEVER - 1) {
      state.heat++;
    }
    return state.heat >= state.threshold && !state.queued;
  }

  private void request(CodeState state, int pc) {
    Compilation compilation = newCompilation(state, pc);
    if (options.mode() == JitOptions.Mode.EAGER) {
      compilation.run();
      install(compilation);
    } else {
      state.queued = true;
      compiler.submit(compilation);
    }
  }

  private Compilation newCompilation(CodeState state, int pc) {
    CompilationTrace trace = observer == null ? null : observer.newTrace(state.function, pc);
    return new Compilation(state, pc, this, options, trace);
  }

  /** Takes in what the compiler thread has finished; it asks for a safepoint when it has. */
  public void installFinished() {
    for (Compilation done = compiler.takeFinished(); done != null; done = compiler.takeFinished()) {
      install(done);
    }
  }

  private void install(Compilation compilation) {
    CodeState state = compilation.state;
    CompiledCode predecessor = compilation.predecessor;
    state.queued &= predecessor != null;
    statistics.addCompileTime(compilation.nanos);
    if (compilation.listing != null && options.dump() != null) {
      options.dump().accept(compilation.listing.toString());
    }
    MachineCode machine = compilation.code;
    boolean current = predecessor == null || predecessor.isValid();
    if (machine == null) {
      if (predecessor == null) {
        state.threshold = NEVER;
      } else if (predecessor.failsOften()) {
        predecessor.invalidate();
      } else {
        predecessor.awaitsSuccessor = false;
      }
      reportFailure(compilation);
      return;
    }
    for (Speculation speculation : compilation.speculations) {
      current &= speculation.holds();
    }
    if (predecessor != null) {
      predecessor.replaced = current;
      predecessor.invalidate();
    }
    if (!current) {
      machine.release();
      if (predecessor == null) {
        coolDown(state, compilation.pc);
      }
      tell(compilation, "something that it took to be constant changed while it was compiled");
      return;
    }
    if (backend == null) {
      adopt(Objects.requireNonNull(compilation.backend));
    }
    CompiledCode code = new CompiledCode(this, compilation, machine);
    installed.add(code);
    account(machine.size());
    tell(compilation, null);
    statistics.countCompilation(compilation.pc != 0, machine.size());
    if (compilation.pc == 0) {
      state.entry = code;
      setEntry(state.function, machine.entry());
      state.heat = 0;
    } else {
      state.loops.put(compilation.pc, code);
      // The next call should compile the function, and an outer loop must earn its own code.
      state.heat = state.threshold - Math.min(state.threshold, THRESHOLD / 50);
    }
    if (compilation.hurried) {
      requestSuccessor(code);
    }
  }

  private void requestSuccessor(CompiledCode code) {
    if (!code.awaitsSuccessor) {
      code.awaitsSuccessor = true;
      Compilation successor = newCompilation(code.state(), code.pc());
      successor.predecessor = code;
      compiler.submit(successor);
    }
  }

  private void tell(Compilation compilation, @Nullable String failure) {
    if (observer != null && compilation.trace != null) {
      if (failure != null) {
        compilation.trace.failed(failure);
      }
      observer.onFinished(compilation.trace);
    }
  }

  private void reportFailure(Compilation compilation) {
    GuestFunction function = compilation.state.function;
    Throwable failure = compilation.failure;
    if (failure != null) {
      boolean declined =
          failure instanceof CodeCacheFullException
              || failure instanceof Bailout bailout && bailout.isExpected();
      String why = failure instanceof Bailout ? failure.getMessage() : failure.toString();
      JitStatistics.count(statistics.bailouts(), function.name() + ": " + why);
      tell(compilation, why);
      if (options.strict() && !declined) {
        throw new IllegalStateException("could not compile " + function.name(), failure);
      }
    }
  }

  private void adopt(Backend host) {
    backend = host;
    returnStub = host.returnStub();
    deoptimizeOnReturnStub = host.deoptimizeOnReturnStub();
    for (GuestFunction function : functions) {
      if (function != null) {
        setEntry(function, function == switcher ? host.switchStub() : host.interpretStub());
      }
    }
  }

  private void setEntry(GuestFunction function, long address) {
    Memory.storeLong(vm, function.slot() + Vm.SLOT_PAYLOAD, address, Region.RAW);
  }

  /** The machine code that it holds, which counts against the heap's bound. */
  public long codeBytes() {
    return codeBytes;
  }

  private void account(long bytes) {
    codeBytes += bytes;
    Heap.of(vm).addExternalBytes(bytes);
  }

  /** Counts a return from native code. */
  public Exit count(Exit exit) {
    statistics.countExit(exit);
    return exit;
  }

  /**
   * Acts on the reason of a failed guard. Code whose profile was incomplete is still right, so it
   * stays in use: for good if it seldom fails, and otherwise until its successor is ready.
   */
  public void onDeoptimization(Site site) {
    CompiledCode code = CompiledCode.at(site);
    if (!code.isValid()) {
      return;
    } else if (observer != null) {
      observer.onDeoptimization(code.machine(), Deoptimization.at(site));
    }
    Reason.Action action = site.reason().action();
    if (action == Reason.Action.KEEP) {
      return;
    } else if (code.failedGuards.add(site)) {
      statistics.countDeoptimization(Deoptimization.at(site), options.strict());
    }
    if (action == Reason.Action.STOP_SPECULATING) {
      code.state().setbacks(code.pc()).countWrongGuess();
      code.invalidate();
      return;
    }
    code.failures++;
    if (code.failsOften() && options.mode() == JitOptions.Mode.EAGER) {
      code.invalidate();
    } else if (code.failsOften()) {
      requestSuccessor(code);
    }
  }

  void retire(CompiledCode code) {
    CodeState state = code.state();
    if (code.pc() != 0) {
      state.loops.remove(code.pc());
    } else {
      state.entry = null;
      setEntry(state.function, backend().interpretStub());
    }
    installed.remove(code);
    retired.add(code);
    statistics.countInvalidation();
    if (observer != null) {
      observer.onDropped(code.machine());
    }
    if (!code.isOutgrown()) {
      coolDown(state, code.pc());
    }
  }

  /** Lets the interpreter profile what the code did not know before it is compiled again. */
  private void coolDown(CodeState state, int pc) {
    state.heat = 0;
    if (state.setbacks(pc).countDrop()) {
      state.threshold = (int) Math.min(NEVER, state.threshold * 2L);
    }
  }

  /** Changes whenever code is dropped. */
  int invalidations() {
    return statistics.invalidations();
  }

  /** After a full collection, which has met every frame: frees dropped code that has none. */
  public void releaseUnusedCode() {
    int kept = 0;
    for (CompiledCode code : retired) {
      if (code.takeStackMark()) {
        retired.set(kept++, code);
      } else {
        code.machine().release();
        account(-code.machine().size());
      }
    }
    retired.subList(kept, retired.size()).clear();
  }

  /** Whether a frame's return address leads straight into compiled code. */
  boolean isCodeAddress(long address) {
    return address != 0 && address != returnStub && address != deoptimizeOnReturnStub;
  }

  /** The call at which a frame's caller waits, or null if the caller is interpreted. */
  @Nullable Site callerSite(long frame) {
    long address = Link.returnAddress(frame);
    if (address == 0 || address == returnStub) {
      return null;
    }
    boolean marked = address == deoptimizeOnReturnStub;
    return backend().siteAt(marked ? Link.savedReturnAddress(Link.read(frame)) : address);
  }

  /** To time the compiler: makes all installed code once more, drops that, and gives its size. */
  public long compileAgain() {
    long bytes = 0;
    for (CompiledCode code : installed) {
      Compilation compilation = new Compilation(code.state(), code.pc(), this, options, null);
      compilation.run();
      if (compilation.code == null) {
        throw new IllegalStateException(code.machine().name(), compilation.failure);
      }
      bytes += compilation.code.size();
      compilation.code.release();
    }
    return bytes;
  }

  /** Frees all code. */
  public void close() {
    compiler.close();
    retired.addAll(installed);
    for (CompiledCode code : retired) {
      code.machine().release();
    }
    installed.clear();
    retired.clear();
  }
}
