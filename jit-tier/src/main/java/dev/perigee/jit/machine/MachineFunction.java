package dev.perigee.jit.machine;

import dev.perigee.jit.code.Technique;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.Routine;
import dev.perigee.jit.ir.VectorUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A graph on its way to machine code. It stays in SSA form until registers are assigned. */
public final class MachineFunction {
  private final @Nullable Routine helper;
  private final Values values = new Values();
  private final List<MachineBlock> blocks = new ArrayList<>();
  private final Set<String> disabled;
  private final States states;
  private final VectorUnit vectorUnit;

  /** Makes the trees of a graph, whose critical edges it splits. */
  public MachineFunction(Graph graph, Set<String> disabled) {
    this.disabled = disabled;
    helper = graph.helper();
    vectorUnit = graph.vectorUnit();
    ControlFlow.prepare(graph);
    states = new TreeBuilder(graph, values, blocks, uses(Technique.TREE_FOLDING)).build();
  }

  /** Null for a guest function. */
  public @Nullable Routine helper() {
    return helper;
  }

  public VectorUnit vectorUnit() {
    return vectorUnit;
  }

  public boolean uses(Technique technique) {
    return technique.isOn(disabled);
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
