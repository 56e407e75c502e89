package dev.perigee.jit.tier;

import dev.perigee.jit.code.Backend;
import dev.perigee.jit.code.MachineCode;
import dev.perigee.jit.eval.Evaluation;
import dev.perigee.jit.eval.InliningLog;
import dev.perigee.jit.eval.PartialEvaluator;
import dev.perigee.jit.guest.Program;
import dev.perigee.jit.guest.Speculation;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.Printer;
import dev.perigee.jit.loops.Remarks;
import dev.perigee.jit.passes.PassOptions;
import dev.perigee.jit.passes.Pipeline;
import dev.perigee.jit.trace.CompilationTrace;
import dev.perigee.jit.x86.X86Backend;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One trip through the pipeline. It reads nodes, never the heap, so any thread may run it. */
final class Compilation {
  final CodeState state;
  final int pc;
  final @Nullable CompilationTrace trace;
  private final Program program;
  private final JitOptions options;
  private final boolean speculates;

  /** The code that runs until this is ready: a draft, or code whose guards fail too often. */
  @Nullable CompiledCode predecessor;

  /** Whether it makes a draft, with little inlining and few passes. */
  boolean hurried;

  @Nullable Backend backend;
  @Nullable MachineCode code;
  List<Speculation> speculations = List.of();
  int[] functionSlots = {};
  @Nullable Throwable failure;
  @Nullable StringBuilder listing;
  long nanos;

  Compilation(
      CodeState state,
      int pc,
      Program program,
      JitOptions options,
      @Nullable CompilationTrace trace) {
    this.trace = trace;
    this.state = state;
    this.pc = pc;
    this.program = program;
    this.options = options;
    speculates = state.setbacks(pc).allowsGuessing();
  }

  /** Leaves no back end if the host has none, and otherwise code or a failure. */
  void run() {
    long start = System.nanoTime();
    try {
      backend = X86Backend.forHost();
      if (backend != null) {
        code = compile(backend);
      }
    } catch (RuntimeException | AssertionError | StackOverflowError | OutOfMemoryError e) {
      failure = e;
    }
    nanos = System.nanoTime() - start;
  }

  private MachineCode compile(Backend target) {
    Set<String> disabled = new HashSet<>(options.disabledPasses());
    if (hurried) {
      disabled.add(PartialEvaluator.HURRY);
      Pipeline.disableForDraft(disabled);
    }
    Evaluation evaluation =
        PartialEvaluator.evaluate(
            state.function,
            pc,
            program,
            target,
            options.stress().guardFailurePeriod(),
            disabled,
            trace == null ? InliningLog.NONE : trace);
    speculations = evaluation.speculations();
    functionSlots = evaluation.functionSlots();
    if (options.dump() != null) {
      listing = new StringBuilder("== evaluated\n").append(Printer.print(evaluation.graph()));
    }
    if (trace != null) {
      trace.evaluated(evaluation.graph());
    }
    evaluation.graph().setVectorUnit(target.vectorUnit(options.disabledPasses()));
    Remarks remarks = listing == null ? Remarks.NONE : new RemarkLog(listing);
    Pipeline.optimize(
        evaluation.graph(),
        new PassOptions(
            speculates, options.strict(), disabled, trace, trace == null ? remarks : trace));
    if (listing != null) {
      listing.append("== optimized\n").append(Printer.print(evaluation.graph()));
      listing.append("== machine code\n");
    }
    return trace == null
        ? target.compile(evaluation.graph(), options.disabledPasses(), options.strict(), listing)
        : emit(target, evaluation.graph(), trace);
  }

  private MachineCode emit(Backend target, Graph graph, CompilationTrace into) {
    into.optimized(graph);
    StringBuilder assembly = listing != null || into.keepsText() ? new StringBuilder() : null;
    MachineCode emitted =
        target.compile(graph, options.disabledPasses(), options.strict(), assembly);
    into.emitted(emitted, assembly == null ? null : assembly.toString());
    if (listing != null) {
      listing.append(assembly);
    }
    return emitted;
  }
}
