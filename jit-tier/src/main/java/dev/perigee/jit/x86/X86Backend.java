package dev.perigee.jit.x86;

import dev.perigee.gc.memory.Vm;
import dev.perigee.jit.code.Backend;
import dev.perigee.jit.code.CodeCache;
import dev.perigee.jit.code.CodeListener;
import dev.perigee.jit.code.Exit;
import dev.perigee.jit.code.ExitArea;
import dev.perigee.jit.code.InstalledCode;
import dev.perigee.jit.code.MachineCode;
import dev.perigee.jit.code.NativeCalls;
import dev.perigee.jit.code.Place;
import dev.perigee.jit.code.Probe;
import dev.perigee.jit.code.Site;
import dev.perigee.jit.code.Technique;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.VectorUnit;
import dev.perigee.jit.machine.MachineFunction;
import dev.perigee.jit.machine.Simplifier;
import dev.perigee.jit.regalloc.AllocationChecker;
import dev.perigee.jit.regalloc.FrameSlots;
import dev.perigee.jit.regalloc.RegisterAllocator;
import dev.perigee.jit.regalloc.RegisterFile;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The back end for x86-64 Linux. */
public final class X86Backend implements Backend {
  /** The property lets a test fill the cache. */
  private static final int CACHE_BYTES = Integer.getInteger("perigee.codeCacheBytes", 1 << 30);

  private static final Exit[] EXITS = Exit.values();

  /** Initialized by the first thread that asks. */
  private static final class Host {
    static final @Nullable Backend INSTANCE = create();
  }

  private final CodeCache cache;
  private final Features features;
  private final Stubs stubs;
  private final MemorySegment callFromJava;
  private final MemorySegment returnFromJava;
  private final MemorySegment resumeFromJava;
  private final MemorySegment resumeAfterRoutine;
  private volatile @Nullable CodeListener listener;

  X86Backend(CodeCache cache, Features features) {
    this.cache = cache;
    this.features = features;
    stubs = new Stubs(cache, features);
    callFromJava = function(Stubs.Name.CALL_FROM_JAVA);
    returnFromJava = function(Stubs.Name.RETURN_FROM_JAVA);
    resumeFromJava = function(Stubs.Name.RESUME_FROM_JAVA);
    resumeAfterRoutine = function(Stubs.Name.RESUME_AFTER_ROUTINE);
  }

  /**
   * The one instance of the process. It is null unless the host is x86-64 Linux with SSE4.1 and
   * allows executable memory. The first call is slow: it links the downcall and loads the encoder.
   */
  public static @Nullable Backend forHost() {
    return Host.INSTANCE;
  }

  @Override
  public VectorUnit vectorUnit(Set<String> disabled) {
    if (!Technique.AVX2.isOn(disabled)) {
      return VectorWidth.SSE.unit;
    }
    boolean narrowed = features.vectors() == VectorWidth.AVX512 && !Technique.AVX512.isOn(disabled);
    return (narrowed ? VectorWidth.AVX2 : features.vectors()).unit;
  }

  @Override
  public MachineCode compile(
      Graph graph, Set<String> disabled, boolean verify, @Nullable StringBuilder listing) {
    MachineFunction function = new MachineFunction(graph, disabled);
    if (function.uses(Technique.TREE_SIMPLIFICATION)) {
      new Simplifier(function).run();
    }
    new Patterns(function).run();
    Selector selector = new Selector(function, features, cache);
    selector.run();
    RegisterFile registers = graph.helper() == null ? Registers.FOR_GUESTS : Registers.FOR_HELPERS;
    FrameSlots slots = RegisterAllocator.allocate(function, registers);
    FrameLayout frame = new FrameLayout(function, slots);
    if (verify) {
      AllocationChecker.check(function, registers, slots, safepoint -> frame.mapOf(safepoint.live));
    }
    Emitter emitter = new Emitter(function, frame, stubs);
    emitter.run();

    int size = emitter.assembler.buffer.layOut();
    List<Place> places = emitter.exits.places();
    long entry = cache.allocate(size);
    byte[] image = emitter.assembler.buffer.link(entry);
    cache.write(entry, image);
    if (listing != null) {
      listing.append("code of ").append(graph.name()).append(" at 0x");
      listing.append(Long.toHexString(entry)).append(", ").append(size).append(" bytes, frame ");
      listing.append(frame.size()).append('\n');
      Listing.write(listing, image, emitter, places);
    }
    InstalledCode code =
        new InstalledCode(
            cache,
            graph.name(),
            emitter.assembler.lines.table(),
            entry,
            size,
            frame.size(),
            frame.homes(),
            selector.effects(emitter.written()),
            emitter.exits.javaCalls(),
            places);
    CodeListener told = listener;
    if (told != null) {
      told.onCode(code);
    }
    return code;
  }

  @Override
  public void setListener(CodeListener value) {
    cache.stopReusing();
    stubs.list(value);
    listener = value;
  }

  @Override
  public long switchStub() {
    return stubs.address(Stubs.Name.SWITCH);
  }

  @Override
  public Probe probe(long vm) {
    return new SignalProbe(vm, cache, stubs.newAssembler());
  }

  @Override
  public @Nullable MachineCode codeAt(long address) {
    return cache.find(address);
  }

  @Override
  public boolean isStub(long address) {
    return stubs.holds(address);
  }

  @Override
  public long interpretStub() {
    return stubs.address(Stubs.Name.INTERPRET);
  }

  @Override
  public long returnStub() {
    return stubs.address(Stubs.Name.RETURN);
  }

  @Override
  public long deoptimizeOnReturnStub() {
    return stubs.address(Stubs.Name.DEOPTIMIZE_ON_RETURN);
  }

  @Override
  public Exit call(long vm, long frame, long entry) {
    return enter(callFromJava, vm, frame, entry);
  }

  @Override
  public Exit returnFrom(long vm, long frame) {
    return enter(returnFromJava, vm, frame, 0);
  }

  @Override
  public Exit resumeAfterPoll(long vm, long frame, Site site) {
    return enter(resumeFromJava, vm, frame, ((Place) site).address());
  }

  @Override
  public Exit runJavaRoutine(long vm) {
    long resume = Vm.get(vm, ExitArea.RESUME);
    cache.codeAt(resume).javaCall((int) Vm.get(vm, ExitArea.JAVA_CALL)).run(vm);
    return enter(resumeAfterRoutine, vm, exitFrame(vm), resume);
  }

  @Override
  public long exitFrame(long vm) {
    return Vm.get(vm, ExitArea.FRAME);
  }

  @Override
  public Site exitSite(long vm) {
    return siteAt(ExitArea.guestAddress(vm));
  }

  @Override
  public Site siteAt(long returnAddress) {
    return cache.codeAt(returnAddress - 1).siteAt(returnAddress);
  }

  private static Exit enter(MemorySegment stub, long vm, long frame, long address) {
    int exit = (int) NativeCalls.call(stub, vm, frame, address);
    if (exit == Stubs.HELPERS_TOO_DEEP) {
      throw new StackOverflowError("helpers are nested too deeply to call Java");
    }
    return EXITS[exit];
  }

  private MemorySegment function(Stubs.Name name) {
    return MemorySegment.ofAddress(stubs.address(name));
  }

  private static @Nullable Backend create() {
    if (!"Linux".equals(System.getProperty("os.name"))
        || !"amd64".equals(System.getProperty("os.arch"))) {
      return null;
    }
    CodeCache cache;
    try {
      cache = new CodeCache(CACHE_BYTES);
    } catch (UnsupportedOperationException refused) {
      return null;
    }
    Features features = Features.ofHost(cache);
    return features == null ? null : new X86Backend(cache, features);
  }
}
