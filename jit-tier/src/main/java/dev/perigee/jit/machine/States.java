package dev.perigee.jit.machine;

import dev.perigee.jit.code.FrameState;
import dev.perigee.jit.code.Source;
import dev.perigee.jit.ir.Access;
import dev.perigee.jit.ir.HeapObject;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Type;
import dev.perigee.jit.ir.VirtualLayout;
import org.jspecify.annotations.Nullable;

/** Translates each state node, and each value in one, once. */
final class States {
  private final int[] numbers;
  private final State[] states;
  private final Source[] sources;

  /** By node: the latest state, plus one, whose variables include it. */
  private final int[] collected;

  private final IntList variables = new IntList();
  private int count;

  /** Takes the value number of each node. */
  States(int[] numbers) {
    this.numbers = numbers;
    states = new State[numbers.length];
    sources = new Source[numbers.length];
    collected = new int[numbers.length];
  }

  @Nullable State of(@Nullable Node node) {
    if (node == null) {
      return null;
    }
    if (states[node.id()] == null) {
      State outer = of(node.state());
      count++;
      variables.clear();
      Source[] words = new Source[node.inputCount()];
      for (int i = 0; i < words.length; i++) {
        words[i] = word(node.input(i));
        collect(node.input(i));
      }
      FrameState frame =
          new FrameState(outer == null ? null : outer.frame(), node.payload(Object.class), words);
      states[node.id()] = new State(count - 1, frame, variables.toArray(), outer);
    }
    return states[node.id()];
  }

  private Source word(Node node) {
    return node.type() == Type.FLOAT ? new Source.BoxedFloat(source(node)) : source(node);
  }

  private Source source(Node node) {
    if (sources[node.id()] == null) {
      sources[node.id()] =
          switch (node.op()) {
            case CONSTANT -> new Source.Constant(node.immediate());
            case HEAP_CONSTANT -> new Source.Slot(node.payload(HeapObject.class).slot());
            case BOX_INTEGER -> new Source.BoxedInteger(source(node.input(0)));
            case BOX_FLOAT -> new Source.BoxedFloat(source(node.input(0)));
            case VIRTUAL_OBJECT -> virtual(node);
            case CONTEXT -> throw new IllegalArgumentException("the context is in a state");
            default -> new Source.Value(numbers[node.id()]);
          };
    }
    return sources[node.id()];
  }

  private Source virtual(Node node) {
    VirtualLayout layout = node.payload(VirtualLayout.class);
    Source[] fields = new Source[node.inputCount()];
    sources[node.id()] = new Source.Virtual(layout, fields);
    for (int i = 0; i < fields.length; i++) {
      Node field = node.input(i);
      fields[i] = layout.widths()[i] == Access.Width.VALUE ? word(field) : source(field);
    }
    return sources[node.id()];
  }

  private void collect(Node node) {
    if (collected[node.id()] == count) {
      return;
    }
    collected[node.id()] = count;
    Op op = node.op();
    if (op == Op.BOX_INTEGER || op == Op.BOX_FLOAT || op == Op.VIRTUAL_OBJECT) {
      for (int i = 0; i < node.inputCount(); i++) {
        collect(node.input(i));
      }
    } else if (op.kind() != Op.Kind.FLOATING) {
      variables.add(numbers[node.id()]);
    }
  }
}
