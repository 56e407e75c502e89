package dev.perigee.jit.eval;

import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Node;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates code with jumps, for Java methods and guest functions alike. The lowest pending
 * instruction always goes next, so all the paths that meet there have arrived. A loop's back edges
 * wait together just past its end. There they close the loop if it is open on their path; otherwise
 * they enter it anew, which unrolls an exploded loop, and peels the rest of a loop that was entered
 * in the middle.
 *
 * @param <S> what the evaluator knows on one path
 */
abstract class Flow<S extends Flow.State> {
  private static final int MAX_REENTRIES = 2000;

  final Emitter out;
  private final ArrayList<S> pending = new ArrayList<>();
  private int reentries;

  /** A path and where it stands. */
  static class State {
    Path path;
    int pc;
    @Nullable OpenLoop loop;

    /** Twice the pc, or one more than twice the end of the loop whose back edge it waits on. */
    int order;

    State(Path path) {
      this.path = path;
    }
  }

  /** A loop whose header has its phis, by the slot that each stands for. */
  record OpenLoop(
      int head, int end, Block header, @Nullable Node[] phis, @Nullable OpenLoop outer) {}

  Flow(Emitter out) {
    this.out = out;
  }

  /** The last instruction that jumps back to this one, or -1. */
  abstract int lastBackEdge(int pc);

  /** Forgets what is dead at the state's pc. */
  abstract void prune(S state);

  abstract boolean canMerge(S a, S b);

  abstract S merge(List<S> states);

  /** Gives the state a header and phis, with {@link #newHeader}; or returns null, to unroll. */
  abstract @Nullable Node @Nullable [] openLoop(S state, int end);

  /** What flows along the back edge into the phi of a slot. */
  abstract Node valueOf(S state, int slot);

  /** Evaluates from the state's pc, and hands on what follows to {@link #schedule}. */
  abstract void advance(S state);

  final boolean isIdle() {
    return pending.isEmpty();
  }

  /** Continues a state at {@code target}; its pc is still that of the jump. */
  final void schedule(S state, int target) {
    state.order = target <= state.pc ? loopEnd(target) * 2 + 1 : target * 2;
    state.pc = target;
    while (state.loop != null && (target < state.loop.head() || target > state.loop.end())) {
      state.loop = state.loop.outer();
    }
    pending.add(state);
  }

  /** A loop reaches to the end of every loop that starts inside it. */
  private int loopEnd(int head) {
    int end = lastBackEdge(head);
    for (int pc = head + 1; pc <= end; pc++) {
      end = Math.max(end, lastBackEdge(pc));
    }
    return end;
  }

  final void run() {
    while (!pending.isEmpty()) {
      S state = takeNext();
      if (state.order % 2 == 1) {
        closeLoop(state);
        continue;
      }
      if (lastBackEdge(state.pc) >= 0) {
        int end = loopEnd(state.pc);
        prune(state);
        Node[] phis = openLoop(state, end);
        if (phis != null) {
          state.loop = new OpenLoop(state.pc, end, state.path.block, phis, state.loop);
        }
      }
      advance(state);
    }
  }

  private S takeNext() {
    S first = pending.getFirst();
    if (pending.size() == 1) {
      return pending.removeLast();
    }
    for (S state : pending) {
      if (state.order < first.order || state.order == first.order && state.pc > first.pc) {
        first = state;
      }
    }
    pending.remove(first);
    ArrayList<S> group = new ArrayList<>(List.of(first));
    for (int i = 0; i < pending.size(); i++) {
      S other = pending.get(i);
      if (other.order == first.order && other.pc == first.pc && other.loop == first.loop) {
        prune(first);
        prune(other);
        if (first.path.transfer.canMerge(other.path.transfer) && canMerge(first, other)) {
          group.add(pending.remove(i--));
        }
      }
    }
    return group.size() == 1 ? first : merge(group);
  }

  private void closeLoop(S state) {
    OpenLoop loop = state.loop;
    if (loop == null || loop.head() != state.pc) {
      if (++reentries > MAX_REENTRIES) {
        throw Bailout.limit("a loop does not end when unrolled");
      }
      state.order = state.pc * 2;
      pending.add(state);
      return;
    }
    for (int slot = 0; slot < loop.phis().length; slot++) {
      if (loop.phis()[slot] != null) {
        loop.phis()[slot].addInput(valueOf(state, slot));
      }
    }
    out.jump(state.path, loop.header());
  }

  /** Moves a path into a new loop header. */
  final void newHeader(Path path, double frequency) {
    Block header = out.graph.newBlock(frequency);
    out.jump(path, header);
    path.block = header;
  }

  static List<Path> pathsOf(List<? extends State> states) {
    ArrayList<Path> paths = new ArrayList<>(states.size());
    for (State state : states) {
      paths.add(state.path);
    }
    return paths;
  }
}
