package dev.perigee.lua.heap;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Which names a table has fields for, and where. A field stays when its value becomes nil, and
 * never moves. An <em>open</em> shape ends its line: its tables keep further short strings in their
 * hash part, as dictionaries do.
 *
 * <p>Each shape has a twin in the heap ({@link ShapeRecord}), which native code reads and whose
 * death ends the shape.
 */
public final class Shape {
  /** The name under which a shape lists its open successor. */
  static final int NO_NAME = 0;

  private final int slot;
  private final ShapeFamily family;
  private final @Nullable Shape parent;
  private final int name;
  private final int fieldCount;
  private final boolean open;
  private @Nullable Map<Integer, Shape> successors;
  private @Nullable Watch watch;
  private int watchedTables;

  /** A shape that adds the field {@code name} to its parent, or nothing for {@link #NO_NAME}. */
  Shape(int slot, ShapeFamily family, @Nullable Shape parent, int name, boolean open) {
    this.slot = slot;
    this.family = family;
    this.parent = parent;
    this.name = name;
    this.open = open;
    fieldCount = (parent == null ? 0 : parent.fieldCount) + (name == NO_NAME ? 0 : 1);
  }

  /** What its tables have as their descriptor. */
  public int slot() {
    return slot;
  }

  public ShapeFamily family() {
    return family;
  }

  public int fieldCount() {
    return fieldCount;
  }

  public boolean isOpen() {
    return watch == null ? open : watch.isOpen();
  }

  public boolean isWatched() {
    return watch != null;
  }

  /** Only for the private shape of a watched table. */
  public Watch watch() {
    return Objects.requireNonNull(watch);
  }

  void setWatch(Watch value) {
    watch = value;
  }

  /** Counts a table that leaves this shape for a private one; returns how many have. */
  int countWatchedTable() {
    return ++watchedTables;
  }

  /** A {@link Fields location}, or 0 if there is no such field. */
  public int locationOf(int wanted) {
    if (wanted == NO_NAME) {
      return 0;
    }
    int added = watch == null ? 0 : watch.addedLocation(wanted);
    for (Shape shape = this; added == 0 && shape != null; shape = shape.parent) {
      if (shape.name == wanted) {
        return family.locationOf(shape.fieldCount - 1);
      }
    }
    return added;
  }

  long answer(int wanted) {
    int location = locationOf(wanted);
    Shape successor = successor(wanted);
    boolean watched = watch != null && watch.intercepts(wanted);
    return (long) location << 32
        | (successor == null ? 0 : successor.slot)
        | (isOpen() ? Fields.OPEN : 0)
        | (watched ? Fields.WATCHED : 0);
  }

  @Nullable Shape successor(int key) {
    return successors == null ? null : successors.get(key);
  }

  int successorCount() {
    return successors == null ? 0 : successors.size();
  }

  void addSuccessor(int key, Shape successor) {
    if (successors == null) {
      successors = new HashMap<>(2);
    }
    successors.put(key, successor);
  }

  void leaveParent() {
    if (parent != null && parent.successors != null) {
      parent.successors.remove(name, this);
    }
  }
}
