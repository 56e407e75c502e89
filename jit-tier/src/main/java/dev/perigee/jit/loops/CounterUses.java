package dev.perigee.jit.loops;

import dev.perigee.jit.analysis.Loop;
import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.scev.ScalarEvolution;
import dev.perigee.jit.scev.Scev;
import dev.perigee.jit.scev.TripCount;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Sorts the recurrences of an innermost loop. One is needed if the loop computes something else
 * from it. A phi that is not needed is idle, and so is what is computed from it: only states and
 * the code after the loop can use those.
 */
final class CounterUses {
  /** Each site gets code of its own to recompute the idle values. */
  private static final int MAX_SITES = 4;

  /** A block this much rarer than the header may recompute in place. */
  private static final double COLD_SHARE = 1.0 / 32;

  private final Loop loop;
  private final Map<Node, Scev.Recurrence> forms = new HashMap<>();
  private final BitSet needed = new BitSet();
  private final BitSet held = new BitSet();
  private final BitSet isIdle = new BitSet();
  private final List<Node> idle = new ArrayList<>();
  private final List<Node> sites = new ArrayList<>();
  private boolean knowsHeld;

  /** Takes the offsets of {@code sweeps}, and the operands of {@code exitTest}, as unused. */
  CounterUses(ScalarEvolution evolution, List<Sweep> sweeps, @Nullable Node exitTest) {
    loop = evolution.loop();
    List<Node> all = new ArrayList<>();
    for (Block block : loop.blocks()) {
      all.addAll(block.phis());
      all.addAll(block.nodes());
    }
    for (Node node : all) {
      if (evolution.of(node) instanceof Scev.Recurrence form) {
        forms.put(node, form);
      }
    }
    markNeeded(all, sweeps, exitTest);
    for (Node node : all) {
      boolean isCounter = node.op() == Op.PHI && node.block() == loop.header();
      if (canRecompute(node) && !needed.get(node.id()) && (isCounter || hasIdleInput(node))) {
        isIdle.set(node.id());
        idle.add(node);
      }
    }
    for (int i = 0; !idle.isEmpty() && i < all.size(); i++) {
      if (holdsIdle(all.get(i).state(), new ArrayList<>())) {
        sites.add(all.get(i));
      }
    }
  }

  /** Each before its users, but for the back edge. */
  List<Node> idle() {
    return idle;
  }

  /** True too for a box, wherever it is, of what is idle. */
  boolean isIdle(Node node) {
    return isIdle.get(node.id()) || node.op() == Op.BOX_INTEGER && isIdle.get(node.input(0).id());
  }

  boolean isNeeded(Node node) {
    return needed.get(node.id());
  }

  /** Whether the loop would compute the node in any case, if only for a state. */
  boolean isKept(Node node) {
    if (!knowsHeld) {
      knowsHeld = true;
      markHeld();
    }
    return needed.get(node.id()) || held.get(node.id());
  }

  Scev.Recurrence formOf(Node node) {
    return forms.get(node);
  }

  /** The nodes of the loop whose states hold something idle. */
  List<Node> sites() {
    return sites;
  }

  boolean isCold(Node site) {
    Block block = site.block();
    return block != null && block.frequency() < loop.header().frequency() * COLD_SHARE;
  }

  /** Why {@link CounterRemoval} cannot remove the idle nodes, or null if it can. */
  @Nullable String objection() {
    if (idle.isEmpty()) {
      return "the loop computes with its counter";
    }
    for (Node site : sites) {
      if (site.op() != Op.GUARD && site.op() != Op.POLL && !isCold(site)) {
        return "a call in the loop needs the counter in its state";
      }
    }
    return sites.size() > MAX_SITES ? "too many guards need the counter in their states" : null;
  }

  /** The same, where the exit test would then compare something else. */
  @Nullable String objectionToRetesting(TripCount count) {
    Node test = count.stay().node();
    if (!isIdle(test.input(0)) && !isIdle(test.input(1))) {
      return "the loop computes with its counter";
    }
    return count.cannotWrap() ? objection() : "the counter may wrap around";
  }

  private boolean canRecompute(Node node) {
    return forms.containsKey(node) || node.op() == Op.BOX_INTEGER;
  }

  private void markNeeded(List<Node> all, List<Sweep> sweeps, @Nullable Node exitTest) {
    BitSet reduced = new BitSet();
    for (Sweep sweep : sweeps) {
      for (Node access : sweep.accesses()) {
        reduced.set(access.id());
      }
    }
    List<Node> work = new ArrayList<>();
    for (Node node : all) {
      if (!canRecompute(node)) {
        needed.set(node.id());
        work.add(node);
      }
    }
    while (!work.isEmpty()) {
      Node node = work.removeLast();
      for (int i = 0; node != exitTest && i < node.inputCount(); i++) {
        Node input = node.input(i);
        boolean unused = i == 1 && reduced.get(node.id());
        if (!unused && !needed.get(input.id()) && loop.contains(input.block())) {
          needed.set(input.id());
          work.add(input);
        }
      }
    }
  }

  private void markHeld() {
    List<Node> work = new ArrayList<>();
    for (Block block : loop.blocks()) {
      for (Node node : block.nodes()) {
        if (!isCold(node)) {
          hold(node.state(), work);
        }
      }
    }
    while (!work.isEmpty()) {
      Node node = work.removeLast();
      hold(node.state(), work);
      for (int i = 0; i < node.inputCount(); i++) {
        hold(node.input(i), work);
      }
    }
  }

  private void hold(@Nullable Node node, List<Node> work) {
    if (node != null
        && !held.get(node.id())
        && !needed.get(node.id())
        && (node.block() == null || loop.contains(node.block()))) {
      held.set(node.id());
      work.add(node);
    }
  }

  private boolean hasIdleInput(Node node) {
    for (int i = 0; i < node.inputCount(); i++) {
      if (isIdle.get(node.input(i).id())) {
        return true;
      }
    }
    return false;
  }

  private boolean holdsIdle(@Nullable Node holder, List<Node> seen) {
    if (holder == null || seen.contains(holder)) {
      return false;
    }
    seen.add(holder);
    for (int i = 0; i < holder.inputCount(); i++) {
      Node value = holder.input(i);
      if (value.op() == Op.VIRTUAL_OBJECT ? holdsIdle(value, seen) : isIdle(value)) {
        return true;
      }
    }
    return holdsIdle(holder.state(), seen);
  }
}
