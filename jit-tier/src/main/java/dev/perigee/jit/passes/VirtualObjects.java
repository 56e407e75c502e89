package dev.perigee.jit.passes;

import dev.perigee.jit.ir.Access;
import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Type;
import dev.perigee.jit.ir.VirtualLayout;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What escape analysis knows at one place of each allocation that it follows. */
final class VirtualObjects {
  /** By allocation, in the order in which they were met. */
  final Map<Node, Status> objects;

  /** One stored field; its value may be an allocation that is being followed. */
  record Field(int offset, Access access, Node value) {
    boolean overlaps(long otherOffset, Access other) {
      return otherOffset < offset + access.width().bytes()
          && offset < otherOffset + other.width().bytes();
    }

    Field holding(Node other) {
      return new Field(offset, access, other);
    }
  }

  /**
   * Either the fields of an object that does not exist, by offset, or the node that it has become.
   */
  record Status(Field[] fields, @Nullable Node real) {
    static final Status EMPTY = new Status(new Field[0], null);

    static Status real(Node node) {
      return new Status(EMPTY.fields, node);
    }

    /** The index of the field at an address, or -1 if there is none, or -2 if one is in the way. */
    int indexOf(long offset, Access access) {
      for (int i = 0; i < fields.length; i++) {
        if (fields[i].overlaps(offset, access)) {
          return fields[i].offset() == offset && fields[i].access().width() == access.width()
              ? i
              : -2;
        }
      }
      return -1;
    }

    Status with(int index, Field field) {
      Field[] changed = Arrays.copyOf(fields, Math.max(fields.length + (index < 0 ? 1 : 0), 1));
      int at = index < 0 ? fields.length : index;
      for (; index < 0 && at > 0 && changed[at - 1].offset() > field.offset(); at--) {
        changed[at] = changed[at - 1];
      }
      changed[at] = field;
      return new Status(changed, null);
    }
  }

  VirtualObjects() {
    objects = new LinkedHashMap<>();
  }

  VirtualObjects(VirtualObjects other) {
    objects = new LinkedHashMap<>(other.objects);
  }

  boolean isVirtual(Node value) {
    Status status = value.op() == Op.ALLOCATE ? objects.get(value) : null;
    return status != null && status.real() == null;
  }

  /** Makes a value usable as an input, adding to {@code code} what builds it and what it holds. */
  Node materialize(Graph graph, Node value, List<Node> code) {
    Status status = value.op() == Op.ALLOCATE ? objects.get(value) : null;
    if (status == null || status.real() != null) {
      return status == null ? value : status.real();
    }
    Node object = graph.newNode(Op.ALLOCATE, Type.VALUE, value.input(0)).setPoint(value.point());
    code.add(object);
    objects.put(value, Status.real(object));
    Node[] values = new Node[status.fields().length];
    for (int i = 0; i < values.length; i++) {
      values[i] = materialize(graph, status.fields()[i].value(), code);
    }
    for (int i = 0; i < values.length; i++) {
      Field field = status.fields()[i];
      code.add(
          graph
              .newNode(Op.STORE, Type.VOID, object, graph.constant(field.offset()), values[i])
              .setPayload(field.access()));
    }
    return object;
  }

  /** A value as a state should hold it; {@code described} has the objects of that chain so far. */
  Node describe(Graph graph, Node value, Map<Node, Node> described) {
    Status status = value.op() == Op.ALLOCATE ? objects.get(value) : null;
    if (status == null || status.real() != null) {
      return status == null ? value : status.real();
    } else if (described.containsKey(value)) {
      return described.get(value);
    }
    int count = status.fields().length;
    VirtualLayout layout =
        new VirtualLayout(
            (int) value.input(0).immediate(), new int[count], new Access.Width[count]);
    Node object = graph.newNode(Op.VIRTUAL_OBJECT, Type.VALUE, new Node[count]).setPayload(layout);
    described.put(value, object);
    for (int i = 0; i < count; i++) {
      Field field = status.fields()[i];
      layout.offsets()[i] = field.offset();
      layout.widths()[i] = field.access().width();
      object.setInput(i, describe(graph, field.value(), described));
    }
    return object;
  }

  /** Adds an allocation, and all that it holds while it is virtual. */
  void reach(Node value, Set<Node> reached) {
    Status status = value.op() == Op.ALLOCATE ? objects.get(value) : null;
    if (status != null && reached.add(value)) {
      for (Field field : status.fields()) {
        reach(field.value(), reached);
      }
    }
  }
}
