package dev.perigee.lua.heap;

import dev.perigee.jit.guest.HeapConstant;
import dev.perigee.jit.guest.Speculation;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What is speculated about one table that holds globals, a module or a class. Its shape is private
 * and grows in place. Stores come here until a field has proved to change, so a field that has not
 * can be a constant, and an absent one can be known to be absent.
 */
public final class Watch {
  private static final int MAX_FIELDS = 4096;

  /** A field may be declared and then defined before it counts as changing. */
  private static final int MAX_CHANGES = 2;

  private final long vm;
  private final Shape shape;
  private final HeapConstant table;
  private final Map<Integer, Field> fields = new HashMap<>();
  private boolean open;

  private static final class Field {
    /** Nonzero if the field was added after the table came to be watched. */
    private int location;

    private int changes;
    private @Nullable Speculation unchanged;

    void invalidate() {
      if (unchanged != null) {
        unchanged.invalidate();
        unchanged = null;
      }
    }
  }

  Watch(long vm, Shape shape, HeapConstant table, boolean open) {
    this.vm = vm;
    this.shape = shape;
    this.table = table;
    this.open = open;
  }

  public HeapConstant table() {
    return table;
  }

  /**
   * Holds while the field keeps its value or, if there is no such field, while that is so and the
   * shape stays as open as it is. Null for a field that changes.
   */
  public @Nullable Speculation unchanged(int name) {
    Field field = field(name);
    if (field.unchanged == null && field.changes < MAX_CHANGES) {
      field.unchanged = new Speculation();
    }
    return field.unchanged;
  }

  /** Whether a store under this name must come here. */
  public boolean intercepts(int name) {
    if (shape.locationOf(name) == 0) {
      return !open || name != Shape.NO_NAME && fieldCount() < MAX_FIELDS;
    }
    Field field = fields.get(name);
    return field == null || field.changes < MAX_CHANGES;
  }

  boolean isOpen() {
    return open;
  }

  int addedLocation(int name) {
    Field field = fields.get(name);
    return field == null ? 0 : field.location;
  }

  /** For a store that {@link Fields#trySet} has declined, or that defines a field. */
  void store(long target, long key, long value) {
    int name = (int) Strings.name(key);
    int location = shape.locationOf(name);
    if (location != 0) {
      Field field = field(name);
      field.changes += field.unchanged == null ? 1 : MAX_CHANGES;
      field.invalidate();
      Fields.store(vm, target, location, value, Regions.FIELD);
      Fields.forget(vm, shape.slot(), name);
    } else if (name != Shape.NO_NAME && fieldCount() < MAX_FIELDS) {
      add(target, name, key, value);
    } else {
      if (!open) {
        becomeOpen();
      }
      HashPart.set(vm, target, key, value);
    }
  }

  private void add(long target, int name, long key, long value) {
    int index = fieldCount();
    int location = shape.family().locationOf(index);
    Fields.makeRoom(vm, target, location);
    shape.family().noteFieldCount(index + 1);
    ShapeRecord.addKey(vm, record(), key, location > 0);
    Fields.store(vm, target, location, value, Regions.FIELD);
    Field field = field(name);
    field.location = location;
    field.invalidate();
    Fields.forget(vm, shape.slot(), name);
  }

  private void becomeOpen() {
    open = true;
    for (Map.Entry<Integer, Field> entry : fields.entrySet()) {
      if (shape.locationOf(entry.getKey()) == 0) {
        entry.getValue().invalidate();
      }
    }
    Fields.forgetAll(vm);
  }

  private long record() {
    return ShapeRecord.of(vm, table.get(vm));
  }

  private int fieldCount() {
    return (int) ShapeRecord.fieldCount(record());
  }

  private Field field(int name) {
    Field field = fields.get(name);
    if (field == null) {
      field = new Field();
      fields.put(name, field);
    }
    return field;
  }
}
