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
 * Turns index arithmetic in innermost loops into pointers, where {@link Pace} finds that this saves
 * instructions, and removes the counters that this, or the program, leaves idle.
 *
 * <pre>
 * a[row * side + j]    row = derive a, ... before the loop; then row[j]
 * a[j * side + column] p = phi; p[0]; p += side
 * a[3 * j]             the same, and if nothing else wants j, the exit tests p
 * a[j]                 stays
 * </pre>
 *
 * <p>No pass that moves or forwards loads may follow: see {@link CounterRemoval}'s polls.
 */
public final class StrengthReduction {
  private static final String REDUCE = "index with a pointer";
  private static final String REMOVE = "remove the counter";
  private static final String AS_CHEAP = "a scaled index is as cheap";

  private static final int MAX_SWEEPS = 12;

  /** More pointers that walk would not stay in registers. */
  private static final int MAX_WALKING = 6;

  /** In instructions an iteration. */
  private static final double LEAST_GAIN = 0.5;

  /** A shorter loop would not repay the work before it. */
  private static final double LEAST_TRIPS = 4;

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
    sweeps = Sweep.find(evolution, MAX_SWEEPS);
  }

  /** Expects no dead code, which would count as a use, and leaves some. */
  public static void run(Graph graph, Remarks remarks) {
    LoopForest forest = LoopForest.of(graph);
    List<CounterRemoval> removals = new ArrayList<>();
    for (Loop loop : forest.loops().all()) {
      if (!loop.children().isEmpty() || LoopSize.isFinished(loop)) {
        continue;
      }
      LoopRemarks told = new LoopRemarks(remarks, loop);
      if (LoopSize.trips(loop) < LEAST_TRIPS) {
        told.declined(REDUCE, "the loop is too short");
      } else if (!callsOften(loop, told)) {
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
        if (node.op() == Op.CALL && block.frequency() * 2 >= loop.header().frequency()) {
          remarks.declined(node, REDUCE, "a call would spill the pointers");
          return true;
        }
      }
    }
    return false;
  }

  private @Nullable CounterRemoval reduce() {
    List<Loop.Exit> exits = loop.exits();
    CounterUses uses = new CounterUses(evolution, sweeps, null);
    List<Pace> paces = Pace.of(evolution, sweeps, uses);
    if (exits.size() == 1 && !evolution.tripCounts().isEmpty() && isBetterWithoutCounter(paces)) {
      CounterRemoval removal = replaceCounter(evolution.tripCounts().getFirst(), exits.getFirst());
      if (removal != null) {
        return removal;
      }
    }
    boolean mayHaveIdleCounter = exits.size() == 1 && !uses.idle().isEmpty();
    reduceWhatGains(paces);
    if (!mayHaveIdleCounter) {
      return null;
    }
    uses = new CounterUses(evolution, List.of(), null);
    Clock clock = neededUnitCounter(uses);
    return clock != null && uses.objection() == null
        ? removal(uses, clock, exits.getFirst())
        : null;
  }

  /** Whether the counter's addition outweighs making every pointer walk. */
  private boolean isBetterWithoutCounter(List<Pace> paces) {
    double gain = 1;
    for (Pace pace : paces) {
      gain += pace.gainByWalking() - Math.max(pace.gain(), 0);
    }
    return !sweeps.isEmpty() && sweeps.size() <= MAX_WALKING && gain >= LEAST_GAIN;
  }

  private void reduceWhatGains(List<Pace> paces) {
    int walking = 0;
    for (Pace pace : paces) {
      Node first = pace.sweeps.getFirst().accesses().getFirst();
      if (!(pace.gain() >= LEAST_GAIN)) {
        remarks.declined(first, REDUCE, AS_CHEAP);
      } else if (!pace.walks()) {
        remarks.applied(first, REDUCE);
        pace.index(preheader);
      } else if (walking + pace.sweeps.size() > MAX_WALKING) {
        remarks.declined(first, REDUCE, "the pointers would not stay in registers");
      } else {
        walking += pace.sweeps.size();
        for (Sweep sweep : pace.sweeps) {
          walk(sweep, endOfLatch());
        }
      }
    }
  }

  /** Makes every sweep walk and tests a pointer at the exit, if the test's counter then goes. */
  private @Nullable CounterRemoval replaceCounter(TripCount count, Loop.Exit exit) {
    Node test = count.stay().node();
    Sweep anchor = findAnchor();
    CounterUses uses = new CounterUses(evolution, sweeps, test);
    String objection = uses.objectionToRetesting(count);
    if (objection != null || anchor == null) {
      remarks.declined(test, REMOVE, objection != null ? objection : "no pointer keeps pace");
      return null;
    }
    // A test in the latch takes the pointer after its step, or both would need a register.
    boolean stepsFirst = test.block() == loop.latches().getFirst();
    Scev passes = reachablePasses(count, anchor.stride());
    Node end = anchor.pointerAt(preheader, Algebra.add(passes, stepsFirst ? 1 : 0));
    Clock clock = walk(anchor, stepsFirst ? new Inserter(forest.graph(), test) : endOfLatch());
    for (Sweep sweep : sweeps) {
      if (sweep != anchor) {
        walk(sweep, endOfLatch());
      }
    }
    Node tested = stepsFirst ? FrontLoop.next(loop, clock.phi()) : clock.phi();
    CounterRemoval.leaveWhenEqual(forest.graph(), count, exit, tested, end);
    return removal(uses, clock, exit);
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

  private Inserter endOfLatch() {
    return Inserter.atEndOf(forest.graph(), loop.latches().getFirst());
  }

  private Clock walk(Sweep sweep, Inserter stepping) {
    remarks.applied(sweep.accesses().getFirst(), REDUCE);
    return sweep.walk(preheader, stepping);
  }

  private CounterRemoval removal(CounterUses uses, Clock clock, Loop.Exit exit) {
    remarks.applied(uses.idle().getFirst(), REMOVE);
    return new CounterRemoval(forest.graph(), uses, clock, exit);
  }
}
