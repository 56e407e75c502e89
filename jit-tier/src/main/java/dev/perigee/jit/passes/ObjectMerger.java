package dev.perigee.jit.passes;

import dev.perigee.gc.memory.Region;
import dev.perigee.jit.analysis.Loop;
import dev.perigee.jit.ir.Access;
import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Reason;
import dev.perigee.jit.ir.Type;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Joins what escape analysis knows where edges meet. Each such edge is a jump. */
final class ObjectMerger {
  private final Graph graph;
  private final EscapePlan plan;
  private final LoopDemands demands;
  private final PhiObjects phiObjects;
  private final Map<Block, VirtualObjects> atEnd = new HashMap<>();
  private final Map<Block, VirtualObjects> atHeader = new HashMap<>();

  /** The new inputs of the graph's own loop phis, which the back edges complete. */
  private final Map<Node, Node[]> loopInputs = new HashMap<>();

  /** The loop phis that are taken to be virtual objects, as they are at the header. */
  private final Map<Node, VirtualObjects.Status> carried = new HashMap<>();

  ObjectMerger(Graph graph, EscapePlan plan, LoopDemands demands, PhiObjects phiObjects) {
    this.phiObjects = phiObjects;
    this.graph = graph;
    this.plan = plan;
    this.demands = demands;
  }

  void leave(Block block, VirtualObjects objects) {
    atEnd.put(block, objects);
  }

  /** Builds a value at the end of a block that has been walked. */
  private Node materialize(Block block, Node value) {
    List<Node> code = plan.code(block);
    Node end = code.removeLast();
    Node real = atEnd.get(block).materialize(graph, value, code);
    code.add(end);
    return real;
  }

  /** The objects that are used from the block with this index on, and those that they hold. */
  private static Set<Node> live(VirtualObjects objects, int[] lastUse, int index) {
    Set<Node> live = new LinkedHashSet<>();
    for (Node object : objects.objects.keySet()) {
      if (lastUse[object.id()] >= index) {
        objects.reach(object, live);
      }
    }
    return live;
  }

  VirtualObjects merge(Block block, int[] lastUse, int index) {
    List<Block> edges = block.predecessors();
    if (edges.size() < 2 && block.phis().isEmpty()) {
      return edges.isEmpty()
          ? new VirtualObjects()
          : new VirtualObjects(atEnd.get(edges.getFirst()));
    }
    Map<Node, VirtualObjects.Status> passed = new LinkedHashMap<>();
    for (Node phi : block.phis()) {
      if (canPass(phi, lastUse, index)) {
        VirtualObjects.Status status = virtualize(phi, 0);
        for (int i = 0; i < edges.size(); i++) {
          fill(status, phi, i);
        }
        passed.put(phiObjects.objectOf(phi), status);
        continue;
      }
      Node[] inputs = new Node[edges.size()];
      for (int i = 0; i < inputs.length; i++) {
        inputs[i] = materialize(edges.get(i), plan.valueOf(phi.input(i)));
      }
      plan.rewrite(phi, inputs, null);
    }
    Set<Node> live = new LinkedHashSet<>();
    for (Block edge : edges) {
      live.addAll(live(atEnd.get(edge), lastUse, index));
    }
    for (Block edge : edges) {
      live.retainAll(atEnd.get(edge).objects.keySet());
    }
    for (boolean changed = true; changed; ) {
      changed = false;
      for (Node object : live) {
        changed |= reconcile(object, edges);
      }
    }
    VirtualObjects merged = new VirtualObjects();
    for (Node object : live) {
      merged.objects.put(object, join(object, block));
    }
    merged.objects.putAll(passed);
    return merged;
  }

  private boolean canPass(Node phi, int[] lastUse, int index) {
    List<Block> edges = phi.block().predecessors();
    for (int i = 0; i < edges.size(); i++) {
      VirtualObjects objects = atEnd.get(edges.get(i));
      if (!objects.isVirtual(plan.valueOf(phi.input(i)))
          || !PhiObjects.isExclusive(phi, i, objects, live(objects, lastUse, index), plan)
          || !matches(phi, i, plan.valueOf(phi.input(0)), statusOf(phi, 0))) {
        return false;
      }
    }
    return true;
  }

  /** Of the virtual object that an edge brings to a phi. */
  private VirtualObjects.Status statusOf(Node phi, int edge) {
    return atEnd
        .get(phi.block().predecessors().get(edge))
        .objects
        .get(plan.valueOf(phi.input(edge)));
  }

  private boolean matches(Node phi, int edge, Node model, VirtualObjects.Status layout) {
    return plan.valueOf(phi.input(edge)).input(0) == model.input(0)
        && haveSameLayout(layout, statusOf(phi, edge));
  }

  private VirtualObjects.Status virtualize(Node phi, int edge) {
    return phiObjects.virtualize(phi, plan.valueOf(phi.input(edge)), statusOf(phi, edge), plan);
  }

  /** Gives the fields of a phi's object their inputs on one edge. */
  private void fill(VirtualObjects.Status status, Node phi, int edge) {
    VirtualObjects.Field[] brought = statusOf(phi, edge).fields();
    for (int i = 0; i < brought.length; i++) {
      status
          .fields()[i]
          .value()
          .setInput(edge, materialize(phi.block().predecessors().get(edge), brought[i].value()));
    }
  }

  /** Builds what keeps an object's statuses from being joined; returns whether there was any. */
  private boolean reconcile(Node object, List<Block> edges) {
    VirtualObjects.Status first = atEnd.get(edges.getFirst()).objects.get(object);
    boolean alike = true;
    for (Block edge : edges) {
      alike &= haveSameLayout(first, atEnd.get(edge).objects.get(object));
    }
    boolean changed = false;
    for (Block edge : alike ? List.<Block>of() : edges) {
      materialize(edge, object);
      changed = true;
    }
    for (int field = 0; alike && !changed && field < first.fields().length; field++) {
      Node[] values = column(object, field, edges);
      for (int i = 0; !allSame(values) && i < values.length; i++) {
        changed |= atEnd.get(edges.get(i)).isVirtual(values[i]);
        materialize(edges.get(i), values[i]);
      }
    }
    return changed;
  }

  private static boolean haveSameLayout(VirtualObjects.Status a, VirtualObjects.Status b) {
    boolean same =
        (a.real() == null) == (b.real() == null) && a.fields().length == b.fields().length;
    for (int i = 0; same && a != b && i < a.fields().length; i++) {
      same = b.indexOf(a.fields()[i].offset(), a.fields()[i].access()) == i;
    }
    return same;
  }

  /** A field's value on each edge; for field -1, the real object. */
  private Node[] column(Node object, int field, List<Block> edges) {
    Node[] values = new Node[edges.size()];
    for (int i = 0; i < values.length; i++) {
      VirtualObjects.Status status = atEnd.get(edges.get(i)).objects.get(object);
      values[i] = field < 0 ? status.real() : status.fields()[field].value();
    }
    return values;
  }

  private static boolean allSame(Node[] values) {
    boolean same = true;
    for (Node value : values) {
      same &= value == values[0];
    }
    return same;
  }

  private VirtualObjects.Status join(Node object, Block block) {
    List<Block> edges = block.predecessors();
    VirtualObjects.Status status = atEnd.get(edges.getFirst()).objects.get(object);
    if (status.real() != null) {
      Node[] reals = column(object, -1, edges);
      return allSame(reals)
          ? status
          : VirtualObjects.Status.real(plan.addPhi(block, Type.VALUE, reals));
    }
    for (int index = 0; index < status.fields().length; index++) {
      Node[] values = column(object, index, edges);
      if (!allSame(values)) {
        for (int i = 0; i < values.length; i++) {
          values[i] = materialize(edges.get(i), values[i]);
        }
        VirtualObjects.Field field = status.fields()[index];
        status =
            status.with(
                index, field.holding(plan.addPhi(block, field.access().width().type(), values)));
      }
    }
    return status;
  }

  /** Before the checkpoint: builds what the loop's phis take, and what the loop lets escape. */
  void prepareLoop(
      Block preheader,
      Block header,
      VirtualObjects objects,
      List<Node> code,
      int[] lastUse,
      int index) {
    int edge = header.predecessors().indexOf(preheader);
    for (Node phi : header.phis()) {
      Node initial = plan.valueOf(phi.input(edge));
      if (objects.isVirtual(initial)
          && !demands.has(header, phi, LoopDemands.WHOLE)
          && PhiObjects.isExclusive(phi, edge, objects, live(objects, lastUse, index), plan)) {
        for (VirtualObjects.Field field : objects.objects.get(initial).fields()) {
          objects.materialize(graph, field.value(), code);
        }
        continue;
      }
      loopInputs.putIfAbsent(phi, new Node[phi.inputCount()]);
      loopInputs.get(phi)[edge] = objects.materialize(graph, plan.valueOf(phi.input(edge)), code);
    }
    for (Node object : live(objects, lastUse, index)) {
      if (demands.has(header, object, LoopDemands.WHOLE)) {
        objects.materialize(graph, object, code);
      }
      for (VirtualObjects.Field field : objects.objects.get(object).fields()) {
        if (demands.has(header, object, field.offset())) {
          objects.materialize(graph, field.value(), code);
        }
      }
    }
  }

  VirtualObjects enterLoop(Loop loop) {
    Block header = loop.header();
    Block preheader = Objects.requireNonNull(loop.preheader());
    VirtualObjects objects = new VirtualObjects(atEnd.get(preheader));
    for (Map.Entry<Node, VirtualObjects.Status> entry : objects.objects.entrySet()) {
      for (int index = 0; index < entry.getValue().fields().length; index++) {
        VirtualObjects.Field field = entry.getValue().fields()[index];
        if (demands.has(header, entry.getKey(), field.offset())) {
          Node[] inputs = new Node[header.predecessors().size()];
          Arrays.fill(inputs, materialize(preheader, field.value()));
          Node phi = plan.addPhi(header, field.access().width().type(), inputs);
          entry.setValue(entry.getValue().with(index, field.holding(phi)));
        }
      }
    }
    int edge = header.predecessors().indexOf(preheader);
    for (Node phi : header.phis()) {
      if (loopInputs.containsKey(phi)) {
        plan.rewrite(phi, loopInputs.get(phi), null);
      } else {
        objects.objects.remove(plan.valueOf(phi.input(edge)));
        VirtualObjects.Status status = virtualize(phi, edge);
        fill(status, phi, edge);
        carried.put(phi, status);
      }
    }
    atHeader.put(header, new VirtualObjects(objects));
    for (Node phi : header.phis()) {
      if (carried.containsKey(phi)) {
        objects.objects.put(phiObjects.objectOf(phi), carried.get(phi));
      }
    }
    return objects;
  }

  /**
   * Guards that a carried object keeps what it was given from one fixed place elsewhere, as its
   * metatable is. What is looked up through that field then no longer depends on the iteration.
   */
  void pinCarriedFields(Loop loop, VirtualObjects objects, List<Node> code, @Nullable Node state) {
    int edge = loop.header().predecessors().indexOf(loop.preheader());
    for (Node phi : loop.header().phis()) {
      Node object = phiObjects.objectOf(phi);
      VirtualObjects.Status atStart = carried.get(phi);
      for (int i = 0;
          atStart != null && objects.objects.containsKey(object) && i < atStart.fields().length;
          i++) {
        VirtualObjects.Field field = atStart.fields()[i];
        Node first = field.value().input(edge);
        if ((first.op() == Op.ALLOCATE || isFromElsewhere(first, field))
            && isRefilledFromElsewhere(loop, field)
            && objects.isVirtual(object)
            && objects.objects.get(object).fields()[i] == field) {
          Node same = graph.newNode(Op.EQUAL, Type.INT, field.value(), first);
          Reason reason = new Reason("carried field", Reason.Action.STOP_SPECULATING);
          code.add(same);
          code.add(
              graph
                  .newNode(Op.GUARD, Type.VOID, same)
                  .setImmediate(1)
                  .setPayload(reason)
                  .setState(state));
          objects.objects.put(object, objects.objects.get(object).with(i, field.holding(first)));
        }
      }
    }
  }

  private static boolean isRefilledFromElsewhere(Loop loop, VirtualObjects.Field field) {
    for (Block block : loop.blocks()) {
      for (Node node : block.nodes()) {
        if (node.op() == Op.STORE
            && node.input(1).isConstant(field.offset())
            && node.payload(Access.class).region().overlaps(field.access().region())
            && isFromElsewhere(node.input(2), field)) {
          return true;
        }
      }
    }
    return false;
  }

  private static boolean isFromElsewhere(Node value, VirtualObjects.Field field) {
    if (value.op() != Op.LOAD || value.type() != Type.VALUE || !value.input(1).isConstant()) {
      return false;
    }
    Region source = value.payload(Access.class).region();
    return !source.immutable() && source.id() != field.access().region().id();
  }

  void closeLoop(Block latch, Block header) {
    int edge = header.predecessors().indexOf(latch);
    for (Node phi : header.phis()) {
      if (loopInputs.containsKey(phi)) {
        loopInputs.get(phi)[edge] = materialize(latch, plan.valueOf(phi.input(edge)));
      }
    }
    Map<Node, VirtualObjects.Status> assumed = atHeader.get(header).objects;
    Map<Node, VirtualObjects.Status> found = atEnd.get(latch).objects;
    for (Node object : assumed.keySet()) {
      if (found.containsKey(object) && haveSameLayout(assumed.get(object), found.get(object))) {
        closeFields(
            object, assumed.get(object).fields(), found.get(object).fields(), latch, header);
      }
    }
    for (Node phi : header.phis()) {
      if (!carried.containsKey(phi)) {
        continue;
      } else if (PhiObjects.isExclusive(phi, edge, atEnd.get(latch), assumed.keySet(), plan)
          && matches(phi, edge, phiObjects.objectOf(phi), carried.get(phi))) {
        fill(carried.get(phi), phi, edge);
      } else {
        demands.add(header, phi, LoopDemands.WHOLE);
      }
    }
    for (Node object : assumed.keySet()) {
      if (found.containsKey(object) && !haveSameLayout(assumed.get(object), found.get(object))) {
        demands.add(header, object, LoopDemands.WHOLE);
      }
    }
  }

  private void closeFields(
      Node object,
      VirtualObjects.Field[] assumed,
      VirtualObjects.Field[] found,
      Block latch,
      Block header) {
    for (int i = 0; i < assumed.length; i++) {
      if (demands.has(header, object, assumed[i].offset())) {
        assumed[i]
            .value()
            .setInput(header.predecessors().indexOf(latch), materialize(latch, found[i].value()));
      } else if (assumed[i].value() != found[i].value()) {
        demands.add(header, object, assumed[i].offset());
      }
    }
  }
}
