package dev.perigee.jit.loops;

import dev.perigee.jit.analysis.Loop;
import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.scev.Algebra;
import dev.perigee.jit.scev.Materializer;
import dev.perigee.jit.scev.ScalarEvolution;
import dev.perigee.jit.scev.Scev;
import dev.perigee.jit.scev.TripCount;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Turns indexing in innermost loops into pointer phis, and removes the counters that this, or the
 * program, leaves idle.
 *
 * <p>A pointer costs an addition on each iteration, while the target adds a scaled index to a base
 * for nothing. So a sweep that fits an address mode gets a pointer only if the counter then goes,
 * with the exit test moved to a pointer; any other gets one if that saves its index arithmetic.
 *
 * <p>No pass that moves or forwards loads may follow: see {@link CounterRemoval}'s polls.
 */
public final class StrengthReduction {
  private static final String REDUCE = "index with a pointer";
  private static final String REMOVE = "remove the counter";

  /** More pointers than this would not stay in registers. */
  private static final int MAX_POINTERS = 5;

  /** Beyond this many, the pointers' additions outweigh the one counter that they replace. */
  private static final int MAX_ADDRESS_MODE_SWEEPS = 2;

  private static final int MAX_SCALE_SHIFT = 3;

  /** No object is this large, so no loop accesses a sweep this long. */
  private static final long MAX_SWEEP_BYTES = 1L << 56;

  private final LoopForest forest;
  private final Loop loop;
  private final LoopRemarks remarks;
  private final ScalarEvolution evolution;
  private final Preheader preheader;
  private final List<Sweep> sweeps;

  private StrengthReduction(LoopForest forest, Loop loop, LoopRemarks remarks) {
    this.forest = forest;
    this.loop = loop;
    this.remarks = remarks;
    evolution = forest.evolutions().of(loop);
    preheader = Preheader.of(forest.graph(), loop);
    sweeps = Sweep.find(evolution, MAX_POINTERS);
  }

  /** Expects no dead code, which would count as a use, and leaves some. */
  public static void run(Graph graph, Remarks remarks) {
    LoopForest forest = LoopForest.of(graph);
    List<CounterRemoval> removals = new ArrayList<>();
    for (Loop loop : forest.loops().all()) {
      LoopRemarks told = new LoopRemarks(remarks, loop);
      if (loop.children().isEmpty() && !LoopSize.isFinished(loop) && !callsOften(loop, told)) {
        CounterRemoval removal = new StrengthReduction(forest, loop, told).reduce();
        if (removal != null) {
          removals.add(removal);
        }
      }
    }
    for (CounterRemoval removal : removals) {
      removal.apply();
    }
  }

  private static boolean callsOften(Loop loop, LoopRemarks remarks) {
    for (Block block : loop.blocks()) {
      for (Node node : block.nodes()) {
        if (node.op() == Op.CALL && isHot(block, loop)) {
          remarks.declined(node, REDUCE, "a call would spill the pointers");
          return true;
        }
      }
    }
    return false;
  }

  private static boolean isHot(Block block, Loop loop) {
    return block.frequency() * 2 >= loop.header().frequency();
  }

  private @Nullable CounterRemoval reduce() {
    List<Loop.Exit> exits = loop.exits();
    if (exits.size() == 1 && !evolution.tripCounts().isEmpty() && !sweeps.isEmpty()) {
      CounterRemoval removal = replaceCounter(evolution.tripCounts().getFirst(), exits.getFirst());
      if (removal != null) {
        return removal;
      }
    }
    CounterUses uses = new CounterUses(evolution, sweeps, null);
    List<Sweep> chosen = new ArrayList<>();
    for (Sweep sweep : sweeps) {
      if (savesArithmetic(sweep, uses)) {
        chosen.add(sweep);
      } else {
        remarks.declined(sweep.accesses().getFirst(), REDUCE, "a scaled index is as cheap");
      }
    }
    if (chosen.size() < sweeps.size()) {
      uses = new CounterUses(evolution, chosen, null);
    }
    Clock clock = neededUnitCounter(uses);
    for (Sweep sweep : chosen) {
      reduce(sweep);
    }
    return clock != null && exits.size() == 1 && uses.objection() == null
        ? removal(uses, clock, exits.getFirst())
        : null;
  }

  /** Reduces every sweep and tests a pointer at the exit, if the test's counter then goes. */
  private @Nullable CounterRemoval replaceCounter(TripCount count, Loop.Exit exit) {
    Node test = count.stay().node();
    Sweep anchor = findAnchor();
    CounterUses uses = new CounterUses(evolution, sweeps, test);
    String objection = objectionToReplacing(count, uses);
    if (objection != null || anchor == null) {
      remarks.declined(test, REMOVE, objection != null ? objection : "no pointer keeps pace");
      return null;
    }
    Node end = anchor.pointerAt(preheader, reachablePasses(count, anchor.stride()));
    Clock clock = reduce(anchor);
    for (Sweep sweep : sweeps) {
      if (sweep != anchor) {
        reduce(sweep);
      }
    }
    CounterRemoval.leaveWhenEqual(forest.graph(), count, exit, clock.phi(), end);
    return removal(uses, clock, exit);
  }

  private @Nullable String objectionToReplacing(TripCount count, CounterUses uses) {
    String objection = uses.objectionToRetesting(count);
    int free = 0;
    for (Sweep sweep : sweeps) {
      free += fitsAddressMode(sweep.accesses().getFirst().input(1)) ? 1 : 0;
    }
    return objection == null && free > MAX_ADDRESS_MODE_SWEEPS
        ? "one index serves many arrays"
        : objection;
  }

  /** A sweep that can serve as a {@link Clock}. */
  private @Nullable Sweep findAnchor() {
    for (Sweep sweep : sweeps) {
      long stride = sweep.stride();
      for (Node access : sweep.accesses()) {
        if (stride != 0
            && stride == (int) stride
            && forest.alwaysRuns(Objects.requireNonNull(access.block()), loop)) {
          return sweep;
        }
      }
    }
    return null;
  }

  /** A count that cannot be reached is capped, or its end pointer might wrap to one that can. */
  private Scev reachablePasses(TripCount count, long stride) {
    long most = MAX_SWEEP_BYTES / Math.abs(stride);
    Scev passes = count.passes(preheader);
    if (count.isAtMost(most)) {
      return passes;
    }
    Node value = Materializer.emit(preheader, passes);
    Node cap = forest.graph().constant(most);
    return Algebra.leaf(
        preheader.pure(Op.SELECT, preheader.pure(Op.BELOW, value, cap), value, cap));
  }

  private boolean savesArithmetic(Sweep sweep, CounterUses reduced) {
    for (Node access : sweep.accesses()) {
      Node offset = access.input(1);
      if (isHot(Objects.requireNonNull(access.block()), loop)
          && !fitsAddressMode(offset)
          && !reduced.isNeeded(scaledIndex(offset))) {
        return true;
      }
    }
    return false;
  }

  private static boolean fitsAddressMode(Node offset) {
    return scaledIndex(offset).op() == Op.PHI;
  }

  /** What is left of an offset once an address mode has taken its displacement and scale. */
  private static Node scaledIndex(Node offset) {
    Node index = offset.op() == Op.ADD && offset.input(1).isConstant() ? offset.input(0) : offset;
    boolean scaled =
        index.op() == Op.SHIFT_LEFT
            && index.input(1).isConstant()
            && index.input(1).immediate() <= MAX_SCALE_SHIFT;
    return scaled ? index.input(0) : index;
  }

  private @Nullable Clock neededUnitCounter(CounterUses uses) {
    for (Node phi : loop.header().phis()) {
      if (uses.isNeeded(phi)
          && evolution.of(phi) instanceof Scev.Recurrence form
          && form.step() instanceof Scev.Constant step
          && Math.abs(step.value()) == 1) {
        return new Clock(phi, null, form.start(), step.value());
      }
    }
    return null;
  }

  private Clock reduce(Sweep sweep) {
    for (Node access : sweep.accesses()) {
      remarks.applied(access, REDUCE);
    }
    return sweep.reduce(preheader);
  }

  private CounterRemoval removal(CounterUses uses, Clock clock, Loop.Exit exit) {
    remarks.applied(uses.idle().getFirst(), REMOVE);
    return new CounterRemoval(forest.graph(), uses, clock, exit);
  }
}
