package dev.perigee.lua.nodes;

import com.oracle.truffle.api.CompilerDirectives;
import com.oracle.truffle.api.CompilerDirectives.CompilationFinal;
import dev.perigee.gc.stack.Frame;
import dev.perigee.jit.guest.HeapConstant;
import dev.perigee.jit.guest.InstructionNode;
import dev.perigee.lua.bytecode.ConstantTables;
import dev.perigee.lua.heap.Templates;
import dev.perigee.lua.runtime.ScriptFunction;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Stands for all the instructions of a constant constructor. The first evaluation builds the table
 * and keeps nothing, since most large constructors run once. The second builds the template.
 */
final class TemplateNode extends ResultNode {
  private final int end;
  private final TableBuilder builder;
  private final NodeFactory factory;
  private final InstructionNode[] nodes;
  private @Nullable InstructionNode firstStep;
  private boolean hasRun;

  /** Set for good before the template is; a compiler that sees it too early only copies slowly. */
  @CompilationFinal private boolean flat;

  @CompilationFinal private @Nullable HeapConstant template;

  /** Fills the rest of its span in {@code nodes}, the function's, with a placeholder. */
  TemplateNode(
      ScriptFunction function,
      ConstantTables.Span span,
      NodeFactory factory,
      InstructionNode[] nodes) {
    super(function, span.start());
    this.factory = factory;
    this.nodes = nodes;
    end = span.end();
    builder = new TableBuilder(function, span);
    Arrays.fill(nodes, pc + 1, end, new Skipped());
  }

  @Override
  public int execute(long vm, long frame) {
    if (CompilerDirectives.inInterpreter()
        && function.context().coroutines().running().tracer() != null) {
      return firstStep().execute(vm, frame);
    }
    if (template == null) {
      CompilerDirectives.transferToInterpreterAndInvalidate();
      if (!hasRun) {
        hasRun = true;
        Frame.set(frame, target, builder.table());
        return end;
      }
      long built = builder.template();
      flat = !Templates.hasNestedTables(built);
      function.retain(built);
      template = function.context().space().constants().of(built);
    }
    Frame.set(frame, target, Templates.copy(vm, template.get(vm), !flat));
    return end;
  }

  /** A hook sees every instruction, so under one they get nodes after all. */
  private InstructionNode firstStep() {
    if (firstStep == null) {
      factory.build(function, nodes, pc + 1, end, listSizes());
      firstStep = new ConstructorNodes.NewTable(function, pc);
    }
    return firstStep;
  }

  private int[] listSizes() {
    int[] sizes = new int[function.prototype().registerCount()];
    sizes[code().a()] = code().b();
    return sizes;
  }

  private static final class Skipped extends InstructionNode {
    @Override
    public int execute(long vm, long frame) {
      throw new IllegalStateException("a jump into a constant constructor");
    }
  }
}
