package dev.perigee.jit.eval;

import dev.perigee.jit.code.Backend;
import dev.perigee.jit.guest.GuestFunction;
import dev.perigee.jit.guest.Program;
import dev.perigee.jit.ir.Convention;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Type;
import java.util.BitSet;
import java.util.Set;

/** Turns a profiled function into a graph. */
public final class PartialEvaluator {
  /** Without it, only the functions that ask for it are inlined. */
  public static final String INLINING = "inlining";

  /** Without it, a body that is no heavier than its call competes for the budget like any other. */
  public static final String TRIVIAL_INLINING = "trivial-inlining";

  /** Among the disabled names, limits inlining to trivial bodies, to save compile time. */
  public static final String HURRY = "hurry";

  private PartialEvaluator() {}

  /**
   * Evaluates from the function's start or, if {@code pc} is not 0, from that loop head; the code
   * then takes the live registers, in order, as its arguments. Compiles the helpers that it needs.
   *
   * @param guardFailurePeriod if positive, adds guards that fail once in so many times
   * @param disabled may name {@link #INLINING} and {@link #TRIVIAL_INLINING}
   */
  public static Evaluation evaluate(
      GuestFunction function,
      int pc,
      Program program,
      Backend backend,
      int guardFailurePeriod,
      Set<String> disabled,
      InliningLog log) {
    Graph graph = new Graph(function.name() + (pc == 0 ? "" : "@" + pc), null);
    Emitter out = new Emitter(graph, backend);
    out.guardFailurePeriod = guardFailurePeriod;
    if (!out.relyOn(function.alive())) {
      throw Bailout.limit("collected");
    }
    Path path = new Path(graph.entry(), function.registerCount());
    if (pc == 0) {
      Node closure = out.add(path, Op.INCOMING, Type.VALUE).setImmediate(Convention.CALLEE);
      path.set(GuestFunction.CLOSURE_REGISTER, closure);
    }
    out.receive(path);
    if (pc != 0) {
      BitSet live = function.liveBefore(pc);
      int index = 0;
      for (int register = live.nextSetBit(0);
          register >= 0;
          register = live.nextSetBit(register + 1)) {
        path.set(register, out.transferValue(path, index++));
      }
    }
    Scope root = new Scope(out, function, null, null, false, 1);
    Inliner inliner = new Inliner(root, disabled, log);
    for (Path exit : new FunctionEvaluator(out, program, inliner, root).evaluate(path, pc)) {
      out.add(exit, Op.RETURN, Type.VOID, out.outgoing(exit));
    }
    out.settlePhiTypes();
    graph.setPoint(null);
    return new Evaluation(graph, out.speculations(), inliner.functionSlots());
  }
}
