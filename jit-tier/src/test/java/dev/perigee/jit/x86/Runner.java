package dev.perigee.jit.x86;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.perigee.gc.heap.Heap;
import dev.perigee.gc.heap.HeapClient;
import dev.perigee.gc.heap.HeapOptions;
import dev.perigee.gc.memory.Memory;
import dev.perigee.gc.memory.Region;
import dev.perigee.gc.memory.Vm;
import dev.perigee.gc.memory.Word;
import dev.perigee.gc.stack.Frame;
import dev.perigee.gc.stack.GuestStack;
import dev.perigee.jit.code.Backend;
import dev.perigee.jit.code.CodeCache;
import dev.perigee.jit.code.Exit;
import dev.perigee.jit.code.MachineCode;
import dev.perigee.jit.code.Site;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.IrParser;
import dev.perigee.jit.ir.Outcome;
import dev.perigee.jit.ir.Routine;
import dev.perigee.jit.ir.Verifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongUnaryOperator;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Runs machine code on a real heap. Every poll stops and moves the objects, and so does every call
 * of a function without code, which then returns its arguments.
 */
public final class Runner implements HeapClient, AutoCloseable {
  /** A helper, which learns its address once it is compiled. */
  static final class Helper implements Routine.Native {
    private final String name;
    long address;

    Helper(String name) {
      this.name = name;
    }

    @Override
    public String name() {
      return name;
    }

    @Override
    public long writes() {
      return -1;
    }

    @Override
    public long address() {
      return address;
    }
  }

  record JavaRoutine(String name, ToLongFunction<long[]> body) implements Routine.Java {
    @Override
    public long writes() {
      return -1;
    }

    @Override
    public long invoke(long[] arguments) {
      return body.applyAsLong(arguments);
    }
  }

  public final Backend backend;
  final Heap heap = new Heap(new HeapOptions(64 << 20, 1, true), this);
  public final long vm = heap.vm();
  final GuestStack stack = heap.newStack(1 << 16);
  final StringBuilder listing = new StringBuilder();
  Consumer<List<Outcome.Frame>> atSafepoint = _ -> {};

  /** After this many safepoints, polls no longer stop. */
  long stopsLeft = Long.MAX_VALUE;

  Set<String> disabled = Set.of();

  private final Map<String, Routine> routines = new HashMap<>();

  /** The innermost compiled frame during a collection, and where it waits. */
  private long topFrame;

  private @Nullable Site topSite;
  private long transferRoots;

  public Runner(boolean baseline) {
    Backend host = X86Backend.forHost();
    assumeTrue(host != null, "needs x86-64 Linux");
    backend = baseline ? new X86Backend(new CodeCache(1 << 24), Features.BASELINE) : host;
    Vm.set(vm, Vm.STACK_LIMIT, stack.limit());
  }

  public MachineCode compile(Graph graph) {
    Verifier.verify(graph);
    listing.setLength(0);
    return backend.compile(graph, disabled, true, listing);
  }

  MachineCode compile(String text) {
    return compile(IrParser.parseNamed(text, routines).graph());
  }

  void defineHelper(String name, String body) {
    Helper helper = new Helper(name);
    routines.put(name, helper);
    helper.address = compile("helper " + name + "\n" + body).entry();
  }

  void defineJava(String name, ToLongFunction<long[]> body) {
    routines.put(name, new JavaRoutine(name, body));
  }

  /** A slot whose payload is the entry of a function. */
  int descriptor(long entry) {
    int slot = heap.slots().strong(Word.NIL);
    link(slot, entry);
    return slot;
  }

  void link(int descriptor, long entry) {
    Vm.set(vm, descriptor + Vm.SLOT_PAYLOAD, entry);
  }

  /** Runs to the first exit, from an interpreted caller. */
  Exit start(MachineCode code, long... arguments) {
    Memory.storeLong(stack.base(), Frame.RETURN_ADDRESS, 0, Region.RAW);
    Memory.storeLong(stack.base(), Frame.CALLER, 0, Region.RAW);
    Vm.set(vm, Vm.CALLEE, Word.NIL);
    Vm.set(vm, Vm.TRANSFER_COUNT, arguments.length);
    for (int i = 0; i < arguments.length; i++) {
      Vm.set(vm, Vm.TRANSFER + i * Long.BYTES, arguments[i]);
    }
    return backend.call(vm, stack.base(), code.entry());
  }

  public Outcome run(MachineCode code, long... arguments) {
    Vm.requestSafepoint(vm);
    Exit exit = start(code, arguments);
    while (true) {
      long frame = backend.exitFrame(vm);
      switch (exit) {
        case RETURN -> {
          assertEquals(stack.base(), frame);
          return new Outcome.Returned(transferred());
        }
        case DEOPTIMIZE -> {
          Site site = backend.exitSite(vm);
          return new Outcome.Deoptimized(site.reason(), frames(site, frame));
        }
        case JAVA -> exit = backend.runJavaRoutine(vm);
        case POLL -> {
          Site site = backend.exitSite(vm);
          collect(frame, site, 0);
          exit = backend.resumeAfterPoll(vm, frame, site);
        }
        case CALL -> {
          if (frame != stack.base()) {
            Site caller = backend.siteAt(returnAddress(frame));
            collect(frame - caller.code().frameSize(), caller, Vm.get(vm, Vm.TRANSFER_COUNT));
          }
          exit = backend.returnFrom(vm, frame);
        }
      }
    }
  }

  List<Long> results(MachineCode code, long... arguments) {
    return ((Outcome.Returned) run(code, arguments)).values();
  }

  List<Long> transferred() {
    List<Long> words = new ArrayList<>();
    for (int i = 0; i < Vm.get(vm, Vm.TRANSFER_COUNT); i++) {
      words.add(Vm.get(vm, Vm.TRANSFER + i * Long.BYTES));
    }
    return words;
  }

  List<Outcome.Frame> frames(Site site, long frame) {
    long[][] words = site.recover(vm, frame);
    List<Outcome.Frame> frames = new ArrayList<>();
    for (int i = 0; i < words.length; i++) {
      frames.add(
          new Outcome.Frame(site.positions().get(i), Arrays.stream(words[i]).boxed().toList()));
    }
    return frames;
  }

  static long returnAddress(long frame) {
    return Memory.loadLong(frame, Frame.RETURN_ADDRESS, Region.RAW);
  }

  private void collect(long frame, Site site, long transferred) {
    topFrame = frame;
    topSite = site;
    transferRoots = transferred;
    heap.poll();
    topSite = null;
    transferRoots = 0;
    atSafepoint.accept(frames(site, frame));
    if (--stopsLeft > 0) {
      Vm.requestSafepoint(vm);
    }
  }

  @Override
  public void updateRoots(LongUnaryOperator relocate, boolean full) {
    for (int i = 0; i < transferRoots; i++) {
      int field = Vm.TRANSFER + i * Long.BYTES;
      Vm.set(vm, field, relocate.applyAsLong(Vm.get(vm, field)));
    }
    long frame = topFrame;
    Site site = topSite;
    while (site != null) {
      site.map().update(frame, relocate);
      site = frame == stack.base() ? null : backend.siteAt(returnAddress(frame));
      frame -= site == null ? 0 : site.code().frameSize();
    }
  }

  @Override
  public void updateWeakRoots(LongUnaryOperator survivor, boolean full) {}

  @Override
  public void close() {
    heap.close();
  }
}
