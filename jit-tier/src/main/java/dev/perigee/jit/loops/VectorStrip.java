package dev.perigee.jit.loops;

import dev.perigee.jit.ir.Access;
import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Builder;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Type;
import dev.perigee.jit.ir.VectorOp;
import dev.perigee.jit.scev.Algebra;
import dev.perigee.jit.scev.Materializer;
import dev.perigee.jit.scev.Scev;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Builds the vector loop of one strip, as one block. Its vectors are made just before it and folded
 * just after, so none meets the poll between strips.
 */
final class VectorStrip {
  /** Where the accesses that differ by a constant from this one start in this strip. */
  private record Origin(ElementAccess access, Node pointer) {}

  private final FrontLoop front;
  private final VectorPlan plan;
  private final Copier uniforms;
  private final Scev done;
  private final Graph graph;
  private final Builder at;
  private final int lanes;
  private final Block header;
  private final Inserter before;
  private final VectorBuilder vectors;

  /** Whether the first lane has the last iteration, so that falling indices need no reversal. */
  private final boolean descends;

  private final Map<Node, Node> values = new HashMap<>();
  private final Map<Node, Node> masks = new HashMap<>();
  private final Map<Block, Node> blockMasks = new HashMap<>();
  private final List<Origin> origins = new ArrayList<>();

  /** By stride: the bytes that accesses have moved in this strip. */
  private final Map<Long, Node> travels = new HashMap<>();

  /** What each phi of a travel or a linear value adds for a group of iterations. */
  private final Map<Node, Node> steps = new LinkedHashMap<>();

  VectorStrip(FrontLoop front, VectorPlan plan, Copier uniforms, Node done) {
    this.front = front;
    this.plan = plan;
    this.uniforms = uniforms;
    this.done = Algebra.leaf(done);
    graph = front.graph;
    at = front.at;
    lanes = graph.vectorUnit().lanes();
    Block entry = at.block();
    header = front.openLoop();
    before = Inserter.atEndOf(graph, entry);
    vectors = new VectorBuilder(at, before);
    int direction = 0;
    for (ElementAccess access : plan.accesses) {
      direction += Long.signum(access.stride());
    }
    descends = direction < 0;
  }

  /** Takes the values of the scalar header's phis, and updates the reductions among them. */
  void build(Node[] scalars, Node size) {
    for (Reduction reduction : plan.reductions) {
      Node initial = scalars[front.phis.indexOf(reduction.phi())];
      Node start = reduction.isIdempotent() ? vectors.broadcast(initial) : vectors.constant(0);
      values.put(reduction.phi(), front.newPhi(Type.VECTOR, start));
    }
    for (ElementAccess access : plan.accesses) {
      graph.setPoint(access.node().point());
      if (access.isStore()) {
        store(access);
      } else if (access.stride() != 0) {
        values.put(access.node(), load(access));
      }
    }
    for (Reduction reduction : plan.reductions) {
      values.get(reduction.phi()).addInput(value(FrontLoop.next(front.loop, reduction.phi())));
    }
    close(size);
    for (Reduction reduction : plan.reductions) {
      int index = front.phis.indexOf(reduction.phi());
      Node result = fold(reduction, values.get(reduction.phi()).input(1));
      scalars[index] =
          reduction.isIdempotent() ? result : at.pure(reduction.op(), scalars[index], result);
    }
  }

  private void close(Node size) {
    long stride = descends ? -Long.BYTES : Long.BYTES;
    Node clock = travel(stride);
    for (Map.Entry<Node, Node> step : steps.entrySet()) {
      Node phi = step.getKey();
      phi.addInput(
          phi.type() == Type.VECTOR
              ? vectors.apply(VectorOp.ADD, phi, vectors.broadcast(step.getValue()))
              : at.pure(Op.ADD, phi, step.getValue()));
    }
    Node end = before.pure(Op.MULTIPLY, size, graph.constant(stride));
    front.closeLoop(header, at.pure(Op.EQUAL, clock.input(1), end), false);
  }

  private Node fold(Reduction reduction, Node parts) {
    Node vector = parts;
    int[] sources = new int[lanes];
    for (int distance = lanes / 2; distance > 0; distance /= 2) {
      for (int lane = 0; lane < lanes; lane++) {
        sources[lane] = lane ^ distance;
      }
      vector = reduction.combine(vectors, vector, vectors.permute(vector, sources));
    }
    return vectors.apply(VectorOp.FIRST_LANE, vector);
  }

  /** Every other element takes two loads, which overlap so as not to read past the last. */
  private Node load(ElementAccess access) {
    Node vector = at.load(pointer(access), offset(access, 0), widened(access));
    boolean skips = Math.abs(access.stride()) > Long.BYTES;
    if (skips) {
      Node rest = at.load(pointer(access), offset(access, lanes - 1), widened(access));
      vector = vectors.apply(VectorOp.ALTERNATE, vector, rest);
    }
    int[] sources = order(access);
    for (int lane = 0; skips && lane < lanes; lane++) {
      int element = sources[lane];
      sources[lane] = element < lanes / 2 ? 2 * element : 2 * element - lanes + 1;
    }
    return vectors.permute(vector, sources);
  }

  /** A lane that is masked off stores what was there. */
  private void store(ElementAccess access) {
    Node stored = value(access.node().input(2));
    Node mask = maskOf(Objects.requireNonNull(access.node().block()));
    if (mask != null) {
      stored = vectors.select(mask, stored, load(access));
    }
    Node ordered = vectors.permute(stored, order(access));
    Node store = graph.newNode(Op.STORE, Type.VOID, pointer(access), offset(access, 0), ordered);
    header.add(store.setPayload(widened(access)));
  }

  /** For each lane, the place of its element among those that the vector accesses. */
  private int[] order(ElementAccess access) {
    int[] places = new int[lanes];
    for (int lane = 0; lane < lanes; lane++) {
      places[lane] = access.stride() < 0 == descends ? lane : lanes - 1 - lane;
    }
    return places;
  }

  private static Access widened(ElementAccess access) {
    return new Access(Access.Width.VECTOR, access.region());
  }

  private Node pointer(ElementAccess access) {
    Scev start = Algebra.withoutOffset(access.start());
    for (Origin origin : origins) {
      if (origin.access.base() == access.base()
          && origin.access.stride() == access.stride()
          && Algebra.same(Algebra.withoutOffset(origin.access.start()), start)) {
        return origin.pointer;
      }
    }
    Node offset =
        Materializer.emit(before, Algebra.add(start, Algebra.multiply(done, access.stride())));
    Node pointer = before.pure(Op.DERIVE, uniforms.get(access.base()), offset);
    origins.add(new Origin(access, pointer));
    return pointer;
  }

  /** Of the lowest element of this group, plus some words. */
  private Node offset(ElementAccess access, int words) {
    long lowest = Algebra.offsetOf(access.start()) + Math.min(0, access.stride() * (lanes - 1));
    return at.pure(Op.ADD, travel(access.stride()), graph.constant(lowest + words * Long.BYTES));
  }

  private Node travel(long stride) {
    Node phi = travels.get(stride);
    if (phi == null) {
      phi = front.newPhi(Type.INT, graph.constant(0));
      travels.put(stride, phi);
      steps.put(phi, graph.constant(stride * lanes));
    }
    return phi;
  }

  /** The lanes of a scalar node. Loads are known already, since they keep their order. */
  private Node value(Node node) {
    Node vector = values.get(node);
    if (vector == null) {
      vector = compute(node);
      values.put(node, vector);
    }
    return vector;
  }

  private Node compute(Node node) {
    if (plan.isUniform(node)) {
      return vectors.broadcast(uniforms.get(node));
    }
    Scev.Recurrence form = plan.linearForm(node);
    if (form != null) {
      long step = VectorPlan.stepOf(form);
      Node first = Materializer.emit(before, form.at(Algebra.add(done, descends ? lanes - 1 : 0)));
      Node phi = front.newPhi(Type.VECTOR, vectors.series(first, descends ? -step : step));
      steps.put(phi, graph.constant(step * lanes));
      return phi;
    }
    if (node.op() == Op.PHI) {
      return merge(node);
    }
    if (node.op() == Op.SELECT) {
      return vectors.select(mask(node.input(0)), value(node.input(1)), value(node.input(2)));
    }
    return isComparison(node) ? vectors.signBits(mask(node)) : lanewise(node);
  }

  private Node lanewise(Node node) {
    Node[] inputs = node.inputs();
    for (int i = 0; i < inputs.length; i++) {
      inputs[i] = value(inputs[i]);
    }
    return vectors.lanewise(node, inputs);
  }

  private Node merge(Node phi) {
    Block join = Objects.requireNonNull(phi.block());
    Node merged = value(phi.input(0));
    for (int i = 1; i < phi.inputCount(); i++) {
      Node taken = Objects.requireNonNull(maskOf(join.predecessors().get(i), join));
      merged = vectors.select(taken, value(phi.input(i)), merged);
    }
    return merged;
  }

  /** All ones in the lanes where a condition holds. */
  private Node mask(Node condition) {
    Node mask = masks.get(condition);
    if (mask == null) {
      if (plan.isUniform(condition)) {
        mask =
            vectors.broadcast(before.pure(Op.SUBTRACT, graph.constant(0), uniforms.get(condition)));
      } else if (condition.isNegation()) {
        mask = vectors.not(mask(condition.input(0)));
      } else {
        mask = isComparison(condition) ? lanewise(condition) : vectors.maskOf(value(condition));
      }
      masks.put(condition, mask);
    }
    return mask;
  }

  /** The lanes that run a block; null for all. */
  private @Nullable Node maskOf(Block block) {
    if (!plan.alwaysRuns(block) && !blockMasks.containsKey(block)) {
      Node any = null;
      for (Block from : block.predecessors()) {
        Node taken = Objects.requireNonNull(maskOf(from, block));
        any = any == null ? taken : vectors.apply(VectorOp.OR, any, taken);
      }
      blockMasks.put(block, any);
    }
    return blockMasks.get(block);
  }

  /** The lanes that take an edge; null for all. */
  private @Nullable Node maskOf(Block from, Block to) {
    Node running = maskOf(from);
    if (!plan.forks(from)) {
      return running;
    }
    Node holds = mask(from.terminator().input(0));
    Node taken = from.successors().getFirst() == to ? holds : vectors.not(holds);
    return running == null ? taken : vectors.apply(VectorOp.AND, running, taken);
  }

  private static boolean isComparison(Node node) {
    return switch (node.op()) {
      case EQUAL, LESS, BELOW, FLOAT_EQUAL, FLOAT_LESS, FLOAT_LESS_EQUAL -> true;
      default -> false;
    };
  }
}
