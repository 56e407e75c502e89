package dev.perigee.jit.eval;

import dev.perigee.gc.memory.Region;
import dev.perigee.gc.memory.Vm;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.code.Backend;
import dev.perigee.jit.guest.Speculation;
import dev.perigee.jit.ir.Access;
import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Builder;
import dev.perigee.jit.ir.Convention;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Builds one graph: control flow, joins, memory operations and calls to the runtime. */
final class Emitter {
  private static final int MAX_NODES = 250_000;
  static final Access TRANSFER_VALUE = new Access(Access.Width.VALUE, Region.TRANSFER);
  private static final Access TRANSFER_COUNT = new Access(Access.Width.I64, Region.TRANSFER);

  final Graph graph;
  final Backend backend;

  /** Positive if the graph is to have {@link RandomExits}. */
  int guardFailurePeriod;

  private final Builder builder;
  private final Set<Speculation> speculations = new LinkedHashSet<>();

  /** What each allocation was given in its immutable fields, by offset. */
  private final Map<Node, Map<Long, Node>> fixedFields = new HashMap<>();

  Emitter(Graph graph, Backend backend) {
    this.graph = graph;
    this.backend = backend;
    builder = new Builder(graph);
  }

  boolean inHelper() {
    return graph.helper() != null;
  }

  /** The folding builder, set to a path's block. */
  Builder at(Path path) {
    builder.setBlock(path.block);
    return builder;
  }

  Node constant(long value) {
    return graph.constant(value);
  }

  Node orNil(@Nullable Node value) {
    return value == null ? graph.constant(Word.NIL) : value;
  }

  Node add(Path path, Op op, Type type, Node... inputs) {
    return path.block.add(graph.newNode(op, type, inputs));
  }

  /** Gives whether it holds; if so, the graph now depends on it. */
  boolean relyOn(Speculation speculation) {
    boolean holds = speculation.holds();
    if (holds) {
      speculations.add(speculation);
    }
    return holds;
  }

  List<Speculation> speculations() {
    return new ArrayList<>(speculations);
  }

  /** Leaves {@code path} where the condition is 0, and returns the path where it is 1. */
  Path branch(Path path, Node condition) {
    if (graph.nodeCount() > MAX_NODES) {
      throw Bailout.limit("too large");
    }
    boolean negated = condition.op() == Op.XOR && condition.input(1).isConstant(1);
    add(path, Op.BRANCH, Type.VOID, negated ? condition.input(0) : condition);
    Block first = graph.newBlock(path.block.frequency());
    Block second = graph.newBlock(path.block.frequency());
    path.block.linkTo(first);
    path.block.linkTo(second);
    path.block = negated ? first : second;
    return path.fork(negated ? second : first);
  }

  void jump(Path path, Block target) {
    add(path, Op.JUMP, Type.VOID);
    path.block.linkTo(target);
  }

  /** Joins paths whose transfer states can merge; the first goes on for all of them. */
  Path join(List<Path> paths) {
    Path first = paths.getFirst();
    Block block = graph.newBlock(0);
    for (Path path : paths) {
      block.setFrequency(Math.max(block.frequency(), path.block.frequency()));
      jump(path, block);
      first.dirty |= path.dirty;
      first.returned |= path.returned;
    }
    first.block = block;
    Node[] column = new Node[paths.size()];
    for (int register = 0; register < first.registerCount(); register++) {
      boolean same = true;
      for (Path path : paths) {
        same &= path.get(register) == first.get(register);
      }
      if (!same) {
        for (int i = 0; i < column.length; i++) {
          column[i] = orNil(paths.get(i).get(register));
        }
        first.set(register, merge(block, Type.VALUE, column));
      }
    }
    first.transfer = joinTransfers(paths, block, column);
    return first;
  }

  private TransferState joinTransfers(List<Path> paths, Block block, Node[] column) {
    TransferState first = paths.getFirst().transfer;
    boolean same = true;
    for (Path path : paths) {
      same &= path.transfer == first;
    }
    if (same) {
      // An instruction tells by identity that it has not changed what it was given.
      return first;
    }
    Node[] known = new Node[first.known().length];
    for (int index = 0; index < known.length; index++) {
      for (int i = 0; i < column.length; i++) {
        column[i] = paths.get(i).transfer.known()[index];
      }
      known[index] = merge(block, Type.VALUE, column);
    }
    for (int i = 0; i < column.length; i++) {
      column[i] = paths.get(i).transfer.count();
    }
    return first == TransferState.IN_MEMORY
        ? first
        : new TransferState(merge(block, Type.INT, column), known);
  }

  /** The one value that all the inputs are, or else a phi of at least this type. */
  Node merge(Block block, Type least, Node[] inputs) {
    boolean same = true;
    for (Node input : inputs) {
      same &= input == inputs[0];
    }
    if (same) {
      return inputs[0];
    }
    Type type = least;
    for (Node input : inputs) {
      type = Builder.join(type, input.type());
    }
    return block.add(graph.newNode(Op.PHI, type, inputs.clone()));
  }

  /** A loop's phi learns that it holds references only when the back edge brings one. */
  void settlePhiTypes() {
    for (boolean changed = true; changed; ) {
      changed = false;
      for (Block block : graph.blocks()) {
        for (Node phi : block.phis()) {
          for (int i = 0; phi.type() == Type.INT && i < phi.inputCount(); i++) {
            if (phi.input(i).type() == Type.VALUE) {
              phi.setType(Type.VALUE);
              changed = true;
            }
          }
        }
      }
    }
  }

  Node load(Path path, Node base, Node offset, Access access) {
    Map<Long, Node> fields = fixedFields.get(base);
    Node known =
        fields != null && offset.isConstant() && access.region().immutable()
            ? fields.get(offset.immediate())
            : null;
    return known != null ? known : at(path).load(base, offset, access);
  }

  void store(Path path, Node base, Node offset, Node value, Access access, boolean barrier) {
    add(path, Op.STORE, Type.VOID, base, offset, value)
        .setPayload(access)
        .setImmediate(barrier ? 1 : 0);
    Map<Long, Node> fields = fixedFields.get(base);
    if (fields != null && offset.isConstant() && access.region().immutable()) {
      fields.put(offset.immediate(), value);
    }
  }

  Node allocate(Path path, Node size) {
    Node object = add(path, Op.ALLOCATE, Type.VALUE, size);
    fixedFields.put(object, new HashMap<>());
    return object;
  }

  Node transferCount(Path path) {
    Node count = path.transfer.count();
    return count != null
        ? count
        : at(path).load(graph.context(), constant(Vm.TRANSFER_COUNT), TRANSFER_COUNT);
  }

  Node transferValue(Path path, int index) {
    Node value = path.transfer.at(index);
    return value != null
        ? value
        : at(path).load(graph.context(), transferOffset(index), TRANSFER_VALUE);
  }

  /** Writes the known values from an index on to memory. */
  void flushValues(Path path, int from) {
    Node[] known = path.transfer.known();
    for (int index = from; index < known.length; index++) {
      if (known[index] != null) {
        store(path, graph.context(), transferOffset(index), known[index], TRANSFER_VALUE, false);
      }
    }
  }

  /** Makes memory hold the whole transfer area. */
  void flushTransfer(Path path) {
    flushValues(path, 0);
    Node count = path.transfer.count();
    if (count != null) {
      store(path, graph.context(), constant(Vm.TRANSFER_COUNT), count, TRANSFER_COUNT, false);
    }
  }

  private Node transferOffset(int index) {
    return constant(Vm.TRANSFER + (long) index * Long.BYTES);
  }

  /** The inputs of a call or a return: {@code leading}, the count, and the values in registers. */
  Node[] outgoing(Path path, Node... leading) {
    int count = path.transfer.constantCount();
    int inRegisters =
        Math.min(count < 0 ? Integer.MAX_VALUE : count, Convention.VALUES_IN_REGISTERS);
    Node[] inputs = Arrays.copyOf(leading, leading.length + 1 + inRegisters);
    inputs[leading.length] = transferCount(path);
    for (int i = 0; i < inRegisters; i++) {
      inputs[leading.length + 1 + i] = transferValue(path, i);
    }
    flushValues(path, inRegisters);
    return inputs;
  }

  /** Takes in arguments or results. */
  void receive(Path path) {
    Node count = add(path, Op.INCOMING, Type.INT).setImmediate(Convention.COUNT);
    Node[] values = new Node[Convention.VALUES_IN_REGISTERS];
    for (int i = 0; i < values.length; i++) {
      values[i] = add(path, Op.INCOMING, Type.VALUE).setImmediate(Convention.FIRST_VALUE + i);
    }
    path.transfer = new TransferState(count, values);
  }
}
