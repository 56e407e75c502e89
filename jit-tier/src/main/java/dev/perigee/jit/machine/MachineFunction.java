package dev.perigee.jit.machine;

import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.Routine;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A graph on its way to machine code. It stays in SSA form until registers are assigned. */
public final class MachineFunction {
  private final @Nullable Routine helper;
  private final Values values = new Values();
  private final List<MachineBlock> blocks = new ArrayList<>();
  private final States states;

  /** Makes the trees of a graph, whose critical edges it splits. */
  public MachineFunction(Graph graph) {
    helper = graph.helper();
    ControlFlow.prepare(graph);
    states = new TreeBuilder(graph, values, blocks).build();
  }

  /** Null for a guest function. */
  public @Nullable Routine helper() {
    return helper;
  }

  public Values values() {
    return values;
  }

  /** In reverse postorder. */
  public List<MachineBlock> blocks() {
    return blocks;
  }

  /** The state of a statement, if it has one. */
  public @Nullable State stateOf(Tree statement) {
    return states.of(statement.origin().state());
  }
}
