package dev.perigee.jit.trace;

import dev.perigee.jit.code.MachineCode;
import dev.perigee.jit.eval.InliningLog;
import dev.perigee.jit.guest.GuestFunction;
import dev.perigee.jit.guest.Position;
import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Printer;
import dev.perigee.jit.ir.SourcePoint;
import dev.perigee.jit.loops.Remarks;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The record of one compilation. The compiling thread fills it, and then hands it over. */
public final class CompilationTrace implements InliningLog, Remarks, BiConsumer<String, Graph> {
  /**
   * The graph after a pass.
   *
   * @param ir null if the pass changed nothing
   */
  public record Stage(String pass, int nodes, @Nullable PackedText ir) {}

  private record Subject(Node node, String what) {}

  private final GuestFunction function;
  private final int pc;
  private final boolean keepsText;
  private final List<Stage> stages = new ArrayList<>();
  private final List<Remark> remarks = new ArrayList<>();
  private final Map<Subject, Remark> loopRemarks = new LinkedHashMap<>();
  private String latestIr = "";
  private @Nullable AllocationCensus census;
  private @Nullable PackedText assembly;
  private @Nullable MachineCode code;
  private @Nullable String failure;

  /** Without {@code keepsText} it has remarks, but no IR and no assembly. */
  public CompilationTrace(GuestFunction function, int pc, boolean keepsText) {
    this.function = function;
    this.pc = pc;
    this.keepsText = keepsText;
  }

  /** Where the code is entered: at instruction 0, or at a loop. */
  public SourcePoint entry() {
    return new SourcePoint(null, function, pc);
  }

  public boolean keepsText() {
    return keepsText;
  }

  public List<Stage> stages() {
    return stages;
  }

  public List<Remark> remarks() {
    return remarks;
  }

  public @Nullable PackedText assembly() {
    return assembly;
  }

  /** Null if the compilation failed. */
  public @Nullable MachineCode code() {
    return code;
  }

  public @Nullable String failure() {
    return failure;
  }

  /** The memory that its texts take. */
  public long packedBytes() {
    long bytes = assembly == null ? 0 : assembly.packedBytes();
    for (Stage stage : stages) {
      bytes += stage.ir() == null ? 0 : stage.ir().packedBytes();
    }
    return bytes;
  }

  public void evaluated(Graph graph) {
    census = new AllocationCensus(graph);
    accept("partial evaluation", graph);
  }

  @Override
  public void accept(String pass, Graph graph) {
    if (keepsText) {
      int nodes = 0;
      for (Block block : graph.blocks()) {
        nodes += block.phis().size() + block.nodes().size();
      }
      String ir = Printer.print(graph);
      stages.add(new Stage(pass, nodes, ir.equals(latestIr) ? null : new PackedText(ir)));
      latestIr = ir;
    }
  }

  public void optimized(Graph graph) {
    remarks.addAll(Objects.requireNonNull(census).compareWith(graph));
    remarks.addAll(loopRemarks.values());
  }

  public void emitted(MachineCode result, @Nullable String listing) {
    code = result;
    assembly = keepsText && listing != null ? new PackedText(listing) : null;
    forgetGraph();
  }

  public void failed(String why) {
    failure = why;
    forgetGraph();
  }

  private void forgetGraph() {
    census = null;
    latestIr = "";
    loopRemarks.clear();
  }

  @Override
  public void inlined(SourcePoint call, GuestFunction callee) {
    remarks.add(new Remark(call, Remark.Topic.INLINING, "inline", null, callee));
  }

  @Override
  public void notInlined(SourcePoint call, @Nullable GuestFunction callee, String why) {

    remarks.add(new Remark(call, Remark.Topic.INLINING, "inline", why, callee));
  }

  @Override
  public void applied(@Nullable Position loop, Node node, String what) {
    remark(pointOf(loop, node), node, what, null);
  }

  @Override
  public void declined(@Nullable Position loop, Node node, String what, String why) {
    remark(pointOf(loop, node), node, what, why);
  }

  /** A pass may run again; what it has done once stays done. */
  private void remark(
      @Nullable SourcePoint point, Node node, String what, @Nullable String objection) {
    Subject subject = new Subject(node, what);
    Remark earlier = loopRemarks.get(subject);
    if (point != null && (earlier == null || earlier.objection() != null)) {
      String text = what.startsWith("move ") ? "move " + nounFor(node) + what.substring(4) : what;
      loopRemarks.put(subject, new Remark(point, topicOf(node, what), text, objection));
    }
  }

  /** What concerns a whole loop goes to its back edge, which has the line of the loop's head. */
  private static @Nullable SourcePoint pointOf(@Nullable Position loop, Node node) {
    boolean wholeLoop = node.op() == Op.PHI || node.op() == Op.BRANCH || node.op() == Op.JUMP;
    if (loop == null || !wholeLoop && node.point() != null) {
      return node.point();
    }
    int pc = Math.max(loop.pc(), loop.function().loopEnd(loop.pc()));
    return new SourcePoint(null, loop.function(), pc);
  }

  private static Remark.Topic topicOf(Node node, String what) {
    if (what.contains("vector")) {
      return Remark.Topic.VECTORS;
    }
    boolean aboutGuard = node.op() == Op.GUARD && what.contains("check");
    return aboutGuard ? Remark.Topic.BOUNDS_CHECK : Remark.Topic.LOOP;
  }

  private static String nounFor(Node node) {
    return switch (node.op()) {
      case GUARD -> "a check";
      case LOAD -> "a load";
      default -> "a computation";
    };
  }
}
