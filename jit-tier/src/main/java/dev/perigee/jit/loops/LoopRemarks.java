package dev.perigee.jit.loops;

import dev.perigee.jit.analysis.Loop;
import dev.perigee.jit.guest.Position;
import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Passes on the remarks about one loop, with the place where it starts. */
public final class LoopRemarks {
  private final Remarks remarks;
  private final Block header;
  private final @Nullable Position position;

  public LoopRemarks(Remarks remarks, Loop loop) {
    this.remarks = remarks;
    header = loop.header();
    position = remarks == Remarks.NONE ? null : positionOf(loop);
  }

  public void applied(Node node, String what) {
    remarks.applied(position, node, what);
  }

  void declined(Node node, String what, String why) {
    remarks.declined(position, node, what, why);
  }

  /** Speaks of the whole loop. */
  void applied(String what) {
    applied(header.terminator(), what);
  }

  void declined(String what, String why) {
    declined(header.terminator(), what, why);
  }

  static @Nullable Position positionOf(Loop loop) {
    Block preheader = Objects.requireNonNull(loop.preheader());
    Node start = Polls.of(loop);
    for (Node node : preheader.nodes()) {
      start = node.op() == Op.CHECKPOINT ? node : start;
    }
    Node state = start == null ? null : start.state();
    Object place = state != null ? state.payload() : loop.header().loopPosition();
    return place instanceof Position position ? position : null;
  }
}
