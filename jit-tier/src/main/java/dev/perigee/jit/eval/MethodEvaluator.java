package dev.perigee.jit.eval;

import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Type;
import java.lang.classfile.Opcode;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates one call of a Java method. Paths stay apart while they hold different objects, or
 * different constants on top of the stack or as their result: that is how javac's booleans, an
 * instruction's successors and a profile's cases stay constants.
 */
final class MethodEvaluator extends Flow<Activation> {
  private static final int MAX_DEPTH = 120;
  private static final int JAVA_LOOP_TRIPS = 8;

  final Entry entry;
  final JavaMethod method;
  final @Nullable MethodEvaluator caller;
  private final JavaCode code;
  private final int depth;
  private final List<Outcome> outcomes = new ArrayList<>(2);

  private MethodEvaluator(Entry entry, JavaMethod method, @Nullable MethodEvaluator caller) {
    super(entry.out);
    this.entry = entry;
    this.method = method;
    this.caller = caller;
    code = method.code();
    depth = caller == null ? 0 : caller.depth + 1;
    if (depth > MAX_DEPTH) {
      throw Bailout.fault(method + " inlines without end");
    }
  }

  /** {@code arguments} are in the form of an {@link Activation}'s slots. */
  static List<Outcome> evaluate(
      Entry entry,
      JavaMethod method,
      @Nullable MethodEvaluator caller,
      Path path,
      @Nullable Object[] arguments) {
    MethodEvaluator evaluator = new MethodEvaluator(entry, method, caller);
    JavaCode code = evaluator.code;
    Object[] slots = Arrays.copyOf(arguments, code.localSlots + code.stackSlots);
    Activation start = new Activation(path, slots, code.localSlots);
    if (code.loopEnd(0) < 0) {
      evaluator.advance(start);
    } else {
      start.pc = -1;
      evaluator.schedule(start, 0);
    }
    evaluator.run();
    return evaluator.outcomes.size() < 2 ? evaluator.outcomes : evaluator.joinOutcomes();
  }

  private List<Outcome> joinOutcomes() {
    List<Outcome> joined = new ArrayList<>(2);
    while (!outcomes.isEmpty()) {
      Outcome first = outcomes.removeFirst();
      List<Path> paths = new ArrayList<>(List.of(first.path()));
      List<Object> values = new ArrayList<>(Collections.singletonList(first.value()));
      for (int i = 0; i < outcomes.size(); i++) {
        Outcome other = outcomes.get(i);
        if (first.path().transfer.canMerge(other.path().transfer)
            && (first.value() == other.value()
                || isVariable(first.value()) && isVariable(other.value()))) {
          paths.add(other.path());
          values.add(outcomes.remove(i--).value());
        }
      }
      Path path = paths.size() == 1 ? first.path() : out.join(paths);
      boolean varies = isVariable(first.value());
      joined.add(
          new Outcome(
              path,
              varies
                  ? out.merge(path.block, Type.INT, values.toArray(new Node[0]))
                  : first.value()));
    }
    return joined;
  }

  private static boolean isVariable(@Nullable Object value) {
    return value instanceof Node node && node.op().kind() != Op.Kind.FLOATING;
  }

  @Override
  int lastBackEdge(int pc) {
    return code.loopEnd(pc);
  }

  @Override
  void prune(Activation state) {
    BitSet live = code.liveBefore(state.pc);
    for (int slot = 0; slot < code.localSlots; slot++) {
      if (!live.get(slot)) {
        state.slots[slot] = null;
      }
    }
  }

  @Override
  boolean canMerge(Activation a, Activation b) {
    for (int slot = 0; slot < a.top; slot++) {
      Object x = a.slots[slot];
      Object y = b.slots[slot];
      boolean onTop = slot == a.top - 1 && slot >= code.localSlots;
      if (x != y
          && (onTop
              ? !isVariable(x) || !isVariable(y)
              : !(x instanceof Node && y instanceof Node))) {
        return false;
      }
    }
    return true;
  }

  @Override
  Activation merge(List<Activation> states) {
    Activation first = states.getFirst();
    Block block = out.join(pathsOf(states)).block;
    Node[] column = new Node[states.size()];
    for (int slot = 0; slot < first.top; slot++) {
      if (first.slots[slot] instanceof Node) {
        for (int i = 0; i < column.length; i++) {
          column[i] = (Node) states.get(i).slots[slot];
        }
        first.slots[slot] = out.merge(block, Type.INT, column);
      }
    }
    return first;
  }

  @Override
  @Nullable Node @Nullable [] openLoop(Activation state, int end) {
    if (method.explodesLoops && !out.inHelper()) {
      return null;
    }
    newHeader(state.path, state.path.block.frequency() * JAVA_LOOP_TRIPS);
    Node[] phis = new Node[code.localSlots];
    BitSet written = code.writtenIn(state.pc, end);
    for (int slot = written.nextSetBit(0); slot >= 0; slot = written.nextSetBit(slot + 1)) {
      if (state.slots[slot] != null) {
        Node initial = Activation.node(state.slots[slot]);
        phis[slot] = out.add(state.path, Op.PHI, initial.type(), initial);
        state.slots[slot] = phis[slot];
      }
    }
    return phis;
  }

  @Override
  Node valueOf(Activation state, int slot) {
    return Activation.node(state.slots[slot]);
  }

  @Override
  void advance(Activation state) {
    for (int next = step(state); next >= 0; next = step(state)) {
      if (code.instructions[next].isTarget
          && (!isIdle() || code.loopEnd(next) >= 0 || state.loop != null)) {
        schedule(state, next);
        return;
      }
      state.pc = next;
    }
  }

  /** Evaluates one instruction; returns the next on this path, or -1 if the path ends here. */
  private int step(Activation state) {
    JavaInstruction instruction = code.instructions[state.pc];
    switch (instruction.kind) {
      case LOAD -> state.push(state.slots[instruction.operand], instruction.size);
      case STORE -> state.slots[instruction.operand] = state.pop(instruction.size);
      case CONSTANT -> state.push(fromJava(instruction.detail), instruction.size);
      case FIELD_ACCESS -> state.push(readField(state, instruction), instruction.size);
      case INVOKE -> {
        return invoke(state, instruction);
      }
      case BRANCH -> {
        Node taken = Bytecodes.condition(out, state, instruction.opcode);
        return branch(state, taken, instruction.operand) ? instruction.operand : state.pc + 1;
      }
      case TABLE_SWITCH, LOOKUP_SWITCH -> {
        return select(state, instruction);
      }
      case RETURN -> {
        outcomes.add(
            new Outcome(state.path, instruction.size == 0 ? null : state.pop(instruction.size)));
        return -1;
      }
      case TYPE_CHECK -> {
        if (instruction.opcode == Opcode.INSTANCEOF) {
          Class<?> type = method.owner.resolve((String) instruction.detail);
          Object object = state.pop(1);
          state.push(out.constant(object != Activation.NULL && type.isInstance(object) ? 1 : 0), 1);
        }
      }
      case ARRAY_LOAD -> {
        Node index = state.popNode(1);
        if (!index.isConstant()) {
          throw Bailout.fault(method + " indexes a Java array with a variable");
        }
        Object element = elementOf(state.pop(1), (int) index.immediate());
        state.push(fromJava(element), element instanceof Long || element instanceof Double ? 2 : 1);
      }
      default -> {
        if (!Bytecodes.compute(out, state, instruction)) {
          throw Bailout.fault(method + " reaches " + instruction.opcode);
        }
      }
    }
    return state.pc + 1;
  }

  /** Reflection's own way is a native call. */
  private static @Nullable Object elementOf(Object array, int index) {
    return array instanceof Object[] objects ? objects[index] : Array.get(array, index);
  }

  /** Returns whether this path certainly jumps; if it only may, another path takes the jump. */
  private boolean branch(Activation state, Node taken, int target) {
    if (taken.isConstant()) {
      return taken.immediate() != 0;
    }
    schedule(state.on(out.branch(state.path, taken)), target);
    return false;
  }

  private int select(Activation state, JavaInstruction instruction) {
    Node key = state.popNode(1);
    int[] pairs = (int[]) instruction.detail;
    for (int i = 0; i < pairs.length; i += 2) {
      if (branch(
          state, out.at(state.path).pure(Op.EQUAL, key, out.constant(pairs[i])), pairs[i + 1])) {
        return pairs[i + 1];
      }
    }
    return instruction.operand;
  }

  private Object readField(Activation state, JavaInstruction instruction) {
    JavaInstruction.Member member = (JavaInstruction.Member) instruction.detail;
    if (instruction.opcode == Opcode.PUTFIELD || instruction.opcode == Opcode.PUTSTATIC) {
      throw Bailout.fault(method + " assigns " + member.name());
    }
    if (!(instruction.resolved instanceof JavaField)) {
      instruction.resolved =
          JavaClass.of(method.owner.resolve(member.owner())).constantField(member.name());
    }
    Object holder = instruction.opcode == Opcode.GETFIELD ? nonNull(state.pop(1)) : null;
    return fromJava(((JavaField) instruction.resolved).get(holder));
  }

  private Object nonNull(Object receiver) {
    if (receiver == Activation.NULL) {
      throw Bailout.fault(method + " uses null");
    }
    return receiver;
  }

  private Object fromJava(@Nullable Object value) {
    if (value instanceof Double real) {
      return out.graph.floatConstant(real);
    } else if (value instanceof Number integer) {
      return out.constant(integer.longValue());
    } else if (value instanceof Boolean truth) {
      return out.constant(truth ? 1 : 0);
    } else if (value instanceof Character character) {
      return out.constant(character);
    }
    return value == null ? Activation.NULL : value;
  }

  /** What a call instruction reaches on one class of receiver, linked to what it does on others. */
  private record Callee(
      @Nullable Class<?> receiver,
      @Nullable Intrinsic intrinsic,
      @Nullable JavaMethod method,
      @Nullable Callee next) {}

  private Callee resolve(JavaInstruction instruction, @Nullable Object[] arguments) {
    boolean virtual =
        instruction.opcode == Opcode.INVOKEVIRTUAL || instruction.opcode == Opcode.INVOKEINTERFACE;
    Class<?> receiver = virtual ? nonNull(arguments[0]).getClass() : null;
    Callee others = (Callee) instruction.resolved;
    for (Callee known = others; known != null; known = known.next()) {
      if (known.receiver() == receiver) {
        return known;
      }
    }
    JavaInstruction.Member member = (JavaInstruction.Member) instruction.detail;
    Intrinsic intrinsic = Intrinsic.of(member, receiver);
    JavaMethod target = null;
    if (intrinsic == null || intrinsic.isPlainInHelpers()) {
      target = JavaClass.of(method.owner.resolve(member.owner())).resolveCall(member, receiver);
    }
    Callee callee = new Callee(receiver, intrinsic, target, others);
    instruction.resolved = callee;
    return callee;
  }

  private int invoke(Activation state, JavaInstruction instruction) {
    Object[] arguments =
        Arrays.copyOfRange(state.slots, state.top - instruction.operand, state.top);
    state.top -= instruction.operand;
    Callee callee = resolve(instruction, arguments);
    Intrinsic intrinsic = callee.intrinsic();
    JavaMethod target = callee.method();
    if (intrinsic != null && !(intrinsic.isPlainInHelpers() && out.inHelper())) {
      Object result = intrinsic.evaluate(this, state.path, arguments);
      state.push(result, instruction.size);
      return result == Intrinsic.PATH_ENDS ? -1 : state.pc + 1;
    } else if (target.isBoundary || target.isHelper) {
      state.push(entry.callRoutine(state.path, target, arguments), instruction.size);
      return state.pc + 1;
    }
    List<Outcome> results = evaluate(entry, target, this, state.path, arguments);
    if (results.size() == 1) {
      state.path = results.getFirst().path();
      state.push(results.getFirst().value(), instruction.size);
      return state.pc + 1;
    }
    for (Outcome result : results) {
      Activation next = state.on(result.path());
      next.push(result.value(), instruction.size);
      schedule(next, state.pc + 1);
    }
    return -1;
  }
}
