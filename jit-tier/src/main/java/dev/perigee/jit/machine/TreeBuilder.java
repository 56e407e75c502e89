package dev.perigee.jit.machine;

import dev.perigee.jit.analysis.Dominators;
import dev.perigee.jit.analysis.Loop;
import dev.perigee.jit.analysis.Loops;
import dev.perigee.jit.ir.Access;
import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.SourcePoint;
import dev.perigee.jit.ir.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns the nodes that {@link UseCounts} left standing into statements over numbered values. */
final class TreeBuilder {
  /** No node is given the context's number. */
  static final int UNDEFINED = Values.CONTEXT;

  private final Graph graph;
  private final Values values;
  private final List<MachineBlock> blocks;
  private final Dominators dominators;
  private final UseCounts counts;
  private final Expressions expressions;
  private final int[] numbers;
  private final List<Node> pointers = new ArrayList<>();
  private List<Tree> statements = List.of();
  private @Nullable SourcePoint point;

  /** The entry or the call of this block that incoming values belong to. */
  private @Nullable Tree receiver;

  TreeBuilder(Graph graph, Values values, List<MachineBlock> blocks, boolean folds) {
    this.graph = graph;
    this.values = values;
    this.blocks = blocks;
    dominators = new Dominators(graph);
    counts = new UseCounts(graph, dominators.reversePostorder(), folds);
    numbers = new int[graph.nodeCount()];
    expressions = new Expressions(counts, dominators, numbers);
  }

  States build() {
    List<Block> order = dominators.reversePostorder();
    for (Block block : order) {
      blocks.add(new MachineBlock(blocks.size(), block.frequency()));
    }
    Loops loops = new Loops(graph, dominators);
    for (Block block : order) {
      link(block, loops.loopOf(block));
      translate(block);
    }
    for (Block block : order) {
      passPhiInputs(block);
    }
    for (Node pointer : pointers) {
      Node base = UseCounts.baseOf(pointer);
      if (base != null) {
        boolean moves = base.type() == Type.VALUE;
        values.setBase(numbers[pointer.id()], moves ? numbers[base.id()] : Values.NO_BASE);
      }
    }
    return new States(numbers);
  }

  private MachineBlock twin(Block block) {
    return blocks.get(dominators.index(block));
  }

  private void link(Block block, @Nullable Loop loop) {
    MachineBlock twin = twin(block);
    for (Block predecessor : block.predecessors()) {
      twin.predecessors.add(twin(predecessor));
    }
    for (Block successor : block.successors()) {
      twin.successors.add(twin(successor));
    }
    if (loop != null) {
      twin.loop = twin(loop.header());
      Loop outer = loop.parent();
      twin.outerLoop = outer == null ? null : twin(outer.header());
    }
  }

  private void translate(Block block) {
    statements = twin(block).statements;
    expressions.enter(block);
    receiver = block == graph.entry() ? add(Tree.statement(Operator.ENTER)) : null;
    if (!block.phis().isEmpty()) {
      IntList phis = new IntList();
      for (Node phi : block.phis()) {
        if (counts.isLive(phi)) {
          phis.add(number(phi));
        }
      }
      twin(block).phis = phis.toArray();
    }
    for (Node node : block.nodes()) {
      if (counts.isLive(node) && !counts.isInlined(node)) {
        point = node.point() == null ? point : node.point();
        translate(node, block);
      }
    }
  }

  private void translate(Node node, Block block) {
    switch (node.op()) {
      case INCOMING, PARAMETER -> receive(node);
      case STORE -> store(node);
      case GUARD -> test(node, node.immediate() == 1, block);
      case BRANCH -> test(node, true, block.successors().getFirst());
      case CALL -> receiver = effect(node);
      case CALL_ROUTINE -> {
        Tree call = effect(node);
        if (node.type() != Type.VOID) {
          call.setResults(new int[] {number(node)});
        }
      }
      case VECTOR -> effect(node).setImmediate(number(node));
      case POLL, JUMP, RETURN, TAIL_CALL, DEOPTIMIZE -> effect(node);
      default -> {
        Tree tree = expressions.define(node);
        if (tree.is(Operator.VALUE)) {
          numbers[node.id()] = (int) tree.immediate();
        } else {
          assign(number(node), tree);
        }
      }
    }
  }

  private Tree effect(Node node) {
    return add(Tree.statement(Operator.of(node.op()), expressions.inputsOf(node)).setOrigin(node));
  }

  private void receive(Node node) {
    if (receiver == null) {
      throw new IllegalArgumentException(node + " follows no call in its block");
    }
    int position = (int) node.immediate();
    int[] results = receiver.results();
    if (position >= results.length) {
      int known = results.length;
      results = Arrays.copyOf(results, position + 1);
      Arrays.fill(results, known, results.length, Tree.UNUSED);
      receiver.setResults(results);
    }
    if (results[position] == Tree.UNUSED) {
      results[position] = number(node);
    }
    numbers[node.id()] = results[position];
  }

  private void store(Node node) {
    Node stored = node.input(2);
    Tree value = expressions.use(stored);
    if (node.immediate() == 0 || !mayBeReference(stored)) {
      add(Tree.statement(Operator.STORE, expressions.address(node), value))
          .setSize(node.payload(Access.class).width().bytes());
      return;
    }
    Node origin = UseCounts.beneathSteps(node.input(0), false);
    Tree start = leaf(origin);
    // A pointer may lie outside its object, and so in another generation.
    Node base = origin.type() == Type.POINTER ? UseCounts.baseOf(origin) : null;
    Tree object = base == null ? start : leaf(base);
    add(Tree.statement(Operator.BARRIER_STORE, expressions.address(node, start), value, object));
  }

  private Tree leaf(Node node) {
    Tree tree = expressions.use(node);
    return tree.operandCount() > 0 || tree.is(Operator.SLOT)
        ? assign(values.create(Type.INT), tree)
        : tree;
  }

  /** In a helper, integers may hold references. */
  private boolean mayBeReference(Node node) {
    return !node.isConstant()
        && node.op() != Op.BOX_FLOAT
        && (node.type() == Type.VALUE || graph.helper() != null);
  }

  /** A guard or a branch; {@code onward} is where its condition has the expected outcome. */
  private void test(Node node, boolean expected, Block onward) {
    boolean isGuard = node.op() == Op.GUARD;
    Node test = node.input(0);
    if (expected && test.op() == Op.IS_INTEGER) {
      int integer = values.create(Type.INT);
      Operator operator = isGuard ? Operator.GUARD_INTEGER : Operator.BRANCH_INTEGER;
      add(Tree.statement(operator, expressions.inputsOf(test)))
          .setImmediate(integer)
          .setOrigin(node);
      expressions.noteUnboxed(test, integer, onward);
      return;
    }
    Tree condition;
    if (expected && test.op() == Op.IS_FLOAT) {
      int bits = values.create(Type.INT);
      condition = Expressions.areFloatBits(assign(bits, expressions.floatBits(test)));
      expressions.noteUnboxed(test, bits, onward);
    } else {
      condition = expressions.condition(test);
    }
    Tree holds = expected ? condition : Tree.condition(Operator.NOT, condition);
    add(Tree.statement(isGuard ? Operator.GUARD : Operator.BRANCH, holds)).setOrigin(node);
  }

  private int number(Node node) {
    int value = values.create(node.type());
    numbers[node.id()] = value;
    if (node.type() == Type.POINTER) {
      Node base = UseCounts.baseOf(node);
      if (base != null && base.op() == Op.HEAP_CONSTANT) {
        // A map names frame slots only. The copy is dropped if no safepoint wants it.
        int copy = values.create(Type.VALUE);
        assign(copy, expressions.use(base));
        values.setBase(value, copy);
      } else {
        pointers.add(node);
      }
    }
    return value;
  }

  private void passPhiInputs(Block block) {
    int count = twin(block).phis.length;
    for (int i = 0; count > 0 && i < block.predecessors().size(); i++) {
      int[] inputs = new int[count];
      int next = 0;
      for (Node phi : block.phis()) {
        if (counts.isLive(phi)) {
          inputs[next++] = values.ofLeaf(expressions.use(phi.input(i)));
        }
      }
      twin(block.predecessors().get(i)).phiInputs = inputs;
    }
  }

  private Tree assign(int value, Tree tree) {
    add(Tree.statement(Operator.ASSIGN, tree)).setImmediate(value);
    return Tree.value(value, tree.sort);
  }

  private Tree add(Tree statement) {
    statements.add(statement.setPoint(point));
    return statement;
  }
}
