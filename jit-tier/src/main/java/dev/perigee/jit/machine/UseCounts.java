package dev.perigee.jit.machine;

import dev.perigee.gc.memory.Region;
import dev.perigee.jit.ir.Access;
import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Routine;
import dev.perigee.jit.ir.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides which nodes become statements. Counting starts from the effects, so a node that is never
 * counted is dead. One with a single use later in its block folds into that user's tree, unless a
 * call, a safepoint or, for a load, a store to its region lies between. Comparisons, and the
 * constant parts of addresses, cost less to repeat at each use than to keep in a register.
 */
final class UseCounts {
  /** The largest shift that an address applies to its index. */
  static final int MAX_SCALE_SHIFT = 3;

  /** Bounds recursion, and the registers that one tree needs. */
  private static final int MAX_DEPTH = 12;

  private static final int SEVERAL_PLACES = -1;

  private final boolean folds;
  private final int[] uses;
  private final int[] conditionUses;
  private final Node[] user;

  /** Named by a phi, a state or a pointer, and so needed as a value of its own. */
  private final boolean[] pinned;

  private final boolean[] live;
  private final boolean[] inlined;
  private final Block[] home;

  /** The index, in its block, of the statement that evaluates a node. */
  private final int[] place;

  private final byte[] depth;
  private final int[] nextStore = new int[Long.SIZE];
  private final List<Node> work = new ArrayList<>();

  UseCounts(Graph graph, List<Block> blocks, boolean folds) {
    this.folds = folds;
    int count = graph.nodeCount();
    uses = new int[count];
    conditionUses = new int[count];
    user = new Node[count];
    pinned = new boolean[count];
    live = new boolean[count];
    inlined = new boolean[count];
    home = new Block[count];
    place = new int[count];
    depth = new byte[count];
    for (Block block : blocks) {
      for (Node node : block.nodes()) {
        if (isRoot(node)) {
          mark(node);
        }
      }
    }
    while (!work.isEmpty()) {
      countInputs(work.removeLast());
    }
    for (Block block : blocks) {
      fold(block);
    }
  }

  boolean isLive(Node node) {
    return live[node.id()];
  }

  /** Whether the node is evaluated by its users, and has no value of its own. */
  boolean isInlined(Node node) {
    return inlined[node.id()];
  }

  static boolean isComparison(Node node) {
    return switch (node.op()) {
      case EQUAL, LESS, BELOW, FLOAT_EQUAL, FLOAT_LESS, FLOAT_LESS_EQUAL -> true;
      case IS_REFERENCE, IS_INTEGER, IS_FLOAT -> true;
      default -> false;
    };
  }

  /** Whether an address repeats this step, which has a constant for its second input. */
  static boolean isAddressStep(Node node, boolean mayScale) {
    return switch (node.op()) {
      case ADD, SUBTRACT, DERIVE ->
          node.input(1).isConstant() && Math.abs(node.input(1).immediate()) < 1 << 24;
      case SHIFT_LEFT ->
          mayScale
              && node.input(1).isConstant()
              && (node.input(1).immediate() & 63) <= MAX_SCALE_SHIFT;
      case MULTIPLY -> mayScale && node.input(1).isConstant(Long.BYTES);
      default -> false;
    };
  }

  static boolean scales(Node step) {
    return step.op() == Op.SHIFT_LEFT || step.op() == Op.MULTIPLY;
  }

  /** What a pointer moves with; null if that is unknown. */
  static @Nullable Node baseOf(Node pointer) {
    Node node = pointer;
    while (node.base() == null && node.op() == Op.DERIVE) {
      node = node.input(0);
    }
    return node.type() == Type.POINTER ? node.base() : node;
  }

  private static boolean isRoot(Node node) {
    return switch (node.op()) {
      case CHECKPOINT -> false;
      case CALL_ROUTINE -> node.payload(Routine.class).writes() != 0;
      default -> node.op().kind() == Op.Kind.EFFECT || node.op().kind() == Op.Kind.TERMINATOR;
    };
  }

  private void countInputs(Node node) {
    int next = 0;
    switch (node.op()) {
      case PHI -> {
        while (next < node.inputCount()) {
          pin(node.input(next++));
        }
      }
      case STATE, VIRTUAL_OBJECT -> {
        while (next < node.inputCount()) {
          Node input = node.input(next++);
          pin(input.isBox() ? input.input(0) : input);
        }
      }
      case LOAD, STORE -> {
        use(beneathSteps(node.input(next++), false), node);
        use(beneathSteps(node.input(next++), true), node);
      }
      case GUARD, BRANCH, SELECT -> conditionUses[node.input(0).id()]++;
      default -> {}
    }
    while (next < node.inputCount()) {
      use(node.input(next++), node);
    }
    pin(node.state());
    if (node.type() == Type.POINTER) {
      pin(baseOf(node));
    }
  }

  static Node beneathSteps(Node part, boolean isOffset) {
    Node node = part;
    boolean mayScale = isOffset;
    while (isAddressStep(node, mayScale)) {
      mayScale &= !scales(node);
      node = node.input(0);
    }
    return node;
  }

  private void use(Node input, Node by) {
    uses[input.id()]++;
    user[input.id()] = by;
    mark(input);
  }

  private void pin(@Nullable Node node) {
    if (node != null) {
      pinned[node.id()] = true;
      mark(node);
    }
  }

  private void mark(Node node) {
    if (!live[node.id()]) {
      live[node.id()] = true;
      work.add(node);
    }
  }

  private void fold(Block block) {
    List<Node> nodes = block.nodes();
    int nextCall = nodes.size();
    Arrays.fill(nextStore, nextCall);
    for (int i = nodes.size() - 1; i >= 0; i--) {
      Node node = nodes.get(i);
      int id = node.id();
      if (!live[id]) {
        continue;
      }
      home[id] = block;
      place[id] = i;
      if (folds && canFold(node, block, nextCall)) {
        inlined[id] = true;
        place[id] = place[user[id].id()];
        depth[id] = (byte) (depth[user[id].id()] + 1);
      } else if (conditionUses[id] > 0 && isComparison(node)) {
        inlined[id] = conditionUses[id] == uses[id] && !pinned[id];
        place[id] = SEVERAL_PLACES;
      }
      switch (node.op()) {
        case CALL, POLL, CALL_ROUTINE -> nextCall = i;
        case ALLOCATE, BOX_INTEGER -> nextStore[Region.CONTEXT.id()] = i;
        case STORE -> {
          nextStore[regionOf(node)] = i;
          nextStore[Region.CONTEXT.id()] = i;
        }
        default -> {}
      }
    }
  }

  private boolean canFold(Node node, Block block, int nextCall) {
    int id = node.id();
    boolean isLoad = node.op() == Op.LOAD;
    if (uses[id] != 1 || pinned[id] || !isLoad && node.op().kind() != Op.Kind.PURE) {
      return false;
    }
    int by = user[id].id();
    return home[by] == block
        && place[by] != SEVERAL_PLACES
        && place[by] <= nextCall
        && depth[by] < MAX_DEPTH
        && (!isLoad || place[by] <= nextStore[regionOf(node)]);
  }

  private static int regionOf(Node access) {
    return access.payload(Access.class).region().id();
  }
}
