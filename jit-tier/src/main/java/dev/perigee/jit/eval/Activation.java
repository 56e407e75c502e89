package dev.perigee.jit.eval;

import dev.perigee.jit.ir.Node;
import org.jspecify.annotations.Nullable;

/**
 * A Java frame on one path. A slot holds a {@link Node} for a primitive, the object itself for a
 * reference, or a marker; a long or a double takes two, of which the second is empty.
 */
final class Activation extends Flow.State {
  /** Java's null. */
  static final Object NULL = new Object();

  /** The address of the guest frame, which only the frame intrinsics may use. */
  static final Object FRAME = new Object();

  final @Nullable Object[] slots;
  int top;

  Activation(Path path, @Nullable Object[] slots, int top) {
    super(path);
    this.slots = slots;
    this.top = top;
  }

  /** The same frame on another path. */
  Activation on(Path other) {
    Activation copy = new Activation(other, slots.clone(), top);
    copy.pc = pc;
    copy.loop = loop;
    return copy;
  }

  void push(@Nullable Object value, int size) {
    if (size > 0) {
      slots[top++] = value;
    }
    if (size == 2) {
      slots[top++] = null;
    }
  }

  Object pop(int size) {
    top -= size;
    return slots[top];
  }

  Node popNode(int size) {
    return node(pop(size));
  }

  static Node node(@Nullable Object value) {
    if (value instanceof Node node) {
      return node;
    }
    throw Bailout.fault(
        value == FRAME ? "the frame's address escapes" : "not a primitive: " + value);
  }
}
