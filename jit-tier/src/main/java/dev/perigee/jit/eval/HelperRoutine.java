package dev.perigee.jit.eval;

import dev.perigee.gc.memory.Region;
import dev.perigee.jit.code.Backend;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Routine;
import dev.perigee.jit.ir.Type;
import dev.perigee.jit.passes.PassOptions;
import dev.perigee.jit.passes.Pipeline;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A helper method as machine code, made at its first use and kept for the process. */
final class HelperRoutine implements Routine.Native {
  /** Helpers call helpers, so one lock covers them all. */
  private static final Object LOCK = new Object();

  /** All contexts share helpers, so assertions decide whether they are verified, not an option. */
  private static final PassOptions PASSES =
      new PassOptions(false, HelperRoutine.class.desiredAssertionStatus(), Set.of(), null);

  private final JavaMethod method;
  private long address;

  /** Until the body has been evaluated, only the helper itself asks, and hears the worst. */
  private long writes = ~Region.FIXED.mask();

  private boolean usesTransfer;
  private boolean allocatesByInput;

  private HelperRoutine(JavaMethod method) {
    this.method = method;
  }

  /** If {@code takesContext}, the first parameter is the context and is not passed. */
  static HelperRoutine of(JavaMethod method, boolean takesContext, Emitter caller) {
    int variant = takesContext ? 1 : 0;
    synchronized (LOCK) {
      HelperRoutine helper = method.helpers[variant];
      if (helper == null) {
        helper = new HelperRoutine(method);
        method.helpers[variant] = helper;
        try {
          helper.compile(takesContext, caller.backend);
        } finally {
          method.helpers[variant] = helper.address == 0 ? null : helper;
        }
      } else if (helper.address == 0 && caller.graph.helper() != helper) {
        throw Bailout.fault(method + " is called by a helper that it calls");
      }
      return helper;
    }
  }

  private void compile(boolean takesContext, Backend backend) {
    Graph graph = new Graph(name(), this);
    Emitter out = new Emitter(graph, backend);
    Path path = new Path(graph.entry(), 0);
    Entry entry = new Entry(out);
    for (Outcome outcome :
        MethodEvaluator.evaluate(entry, method, null, path, parameters(out, path, takesContext))) {
      Node[] result =
          outcome.value() == null ? new Node[0] : new Node[] {Activation.node(outcome.value())};
      out.add(outcome.path(), Op.RETURN, Type.VOID, result);
    }
    out.settlePhiTypes();
    Pipeline.optimize(graph, PASSES);
    address = backend.compile(graph, PASSES.disabled(), PASSES.verify(), null).entry();
    usesTransfer = entry.usesTransfer();
    allocatesByInput = entry.allocatesByInput();
    long stores = entry.writes() & (method.isPure ? Region.TRANSFER.mask() : ~Region.FIXED.mask());
    writes =
        (usesTransfer ? stores : stores & ~Region.TRANSFER.mask())
            | JavaRoutine.leastWrites(method);
  }

  private @Nullable Object[] parameters(Emitter out, Path path, boolean takesContext) {
    List<@Nullable Object> slots = new ArrayList<>();
    int passed = 0;
    for (ClassDesc parameter : method.type.parameterList()) {
      TypeKind kind = TypeKind.from(parameter);
      if (!method.isStatic || kind == TypeKind.REFERENCE) {
        throw Bailout.fault(method + " takes an object");
      }
      // A long may be a reference, and the folding rules must allow for that.
      Type type =
          kind == TypeKind.DOUBLE ? Type.FLOAT : kind == TypeKind.LONG ? Type.VALUE : Type.INT;
      boolean isContext = takesContext && slots.isEmpty();
      slots.add(
          isContext
              ? out.graph.context()
              : out.add(path, Op.PARAMETER, type).setImmediate(passed++));
      if (kind.slotSize() == 2) {
        slots.add(null);
      }
    }
    return slots.toArray();
  }

  boolean allocatesByInput() {
    return allocatesByInput;
  }

  boolean usesTransfer() {
    return usesTransfer;
  }

  @Override
  public String name() {
    return method.toString();
  }

  @Override
  public long writes() {
    return writes;
  }

  @Override
  public long address() {
    return address;
  }
}
