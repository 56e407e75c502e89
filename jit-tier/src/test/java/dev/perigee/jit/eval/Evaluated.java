package dev.perigee.jit.eval;

import static org.junit.jupiter.api.Assertions.assertInstanceOf;

import dev.perigee.gc.memory.Word;
import dev.perigee.jit.code.MachineCode;
import dev.perigee.jit.guest.Program;
import dev.perigee.jit.guest.Speculation;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Outcome;
import dev.perigee.jit.ir.Verifier;
import dev.perigee.jit.passes.PassOptions;
import dev.perigee.jit.passes.Pipeline;
import dev.perigee.jit.x86.Runner;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A toy function after partial evaluation, which a test inspects and runs as machine code. */
final class Evaluated {
  private final Runner runner;
  private final Evaluation evaluation;
  private final List<Node> nodes;
  private @Nullable MachineCode code;

  /** {@code callees} are the program's other functions. */
  Evaluated(Runner runner, ToyFunction function, int pc, ToyFunction... callees) {
    this.runner = runner;
    Program program =
        slot -> Stream.of(callees).filter(callee -> callee.slot() == slot).findAny().orElse(null);
    evaluation =
        PartialEvaluator.evaluate(
            function, pc, program, runner.backend, 0, Set.of(), InliningLog.NONE);
    Verifier.verify(evaluation.graph());
    nodes = evaluation.graph().blocks().stream().flatMap(block -> block.nodes().stream()).toList();
  }

  /** How many such nodes the evaluator made, before any pass. */
  long count(Op op) {
    return nodes.stream().filter(node -> node.op() == op).count();
  }

  List<Speculation> speculations() {
    return evaluation.speculations();
  }

  Outcome run(long... words) {
    if (code == null) {
      Pipeline.optimize(evaluation.graph(), new PassOptions(false, true, Set.of(), null));
      code = runner.compile(evaluation.graph());
    }
    return runner.run(code, words);
  }

  long apply(long a, long b) {
    return resultOf(run(Word.ofSmallInteger(a), Word.ofSmallInteger(b)));
  }

  static long resultOf(Outcome outcome) {
    return Word.asInteger(assertInstanceOf(Outcome.Returned.class, outcome).values().getFirst());
  }

  Outcome.Deoptimized fail(long a, long b) {
    return assertInstanceOf(
        Outcome.Deoptimized.class, run(Word.ofSmallInteger(a), Word.ofSmallInteger(b)));
  }
}
