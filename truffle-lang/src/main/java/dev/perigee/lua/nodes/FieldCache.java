package dev.perigee.lua.nodes;

import com.oracle.truffle.api.CompilerDirectives;
import com.oracle.truffle.api.CompilerDirectives.CompilationFinal;
import com.oracle.truffle.api.nodes.ExplodeLoop;
import dev.perigee.gc.memory.Region;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.HeapConstant;
import dev.perigee.jit.guest.ProfiledNode;
import dev.perigee.jit.guest.Speculation;
import dev.perigee.lua.heap.Fields;
import dev.perigee.lua.heap.HashPart;
import dev.perigee.lua.heap.Regions;
import dev.perigee.lua.heap.Shape;
import dev.perigee.lua.heap.Shapes;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.runtime.CapturedVariable;
import dev.perigee.lua.runtime.Known;
import dev.perigee.lua.runtime.LuaFunction;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads one name from tables, with no metamethod, by the shapes that it has seen. */
final class FieldCache extends ProfiledNode {
  static final int MAX_SHAPES = 6;

  /** A field that settles costs one addition, so there may be more of them than shapes. */
  static final int MAX_ADDITIONS = 16;

  private static final int MEGAMORPHIC = 1;
  private static final int REMADE = 2;
  private static final Entry[] NONE = {};

  private final LuaFunction function;
  private final HeapConstant key;
  private final Region region;
  private final Role role;
  private final @Nullable CapturedVariable origin;
  private int additions;

  @CompilationFinal(dimensions = 1)
  private Entry[] entries = NONE;

  /** What the tables here are likely to be, which decides whether they come to be watched. */
  enum Role {
    INSTANCE,
    /** Reached from a captured variable, directly or through fields; perhaps a module. */
    NAMED,
    METATABLE,
    /** The value of an {@code __index}. */
    CLASS
  }

  /**
   * What one shape says of the key.
   *
   * @param only the one table of a watched shape
   * @param known the field's constant value; for an absent field, only its speculation counts
   */
  private record Entry(
      int shape, @Nullable HeapConstant only, int location, boolean open, @Nullable Known known) {
    boolean isValid() {
      return (only == null || only.alive().holds()) && (known == null || known.holds());
    }
  }

  FieldCache(LuaFunction function, HeapConstant key, Role role, @Nullable CapturedVariable origin) {
    this.function = function;
    this.key = key;
    this.role = role;
    this.origin = origin;
    region = Regions.FIELD.withPart(key.slot());
  }

  /** In compiled code the value may be anything; the interpreter has checked that it is a table. */
  long get(long vm, long value) {
    return lookUp(vm, value, false);
  }

  long getFromTable(long vm, long table) {
    return lookUp(vm, table, true);
  }

  @ExplodeLoop
  private long lookUp(long vm, long table, boolean isTable) {
    for (Entry entry : entries) {
      if (entry.isValid() && matches(vm, entry, table, isTable)) {
        return load(vm, entry, table);
      }
    }
    if (hasEntered(MEGAMORPHIC) && (isTable || Values.isTable(table))) {
      return Fields.get(vm, table, key.get(vm));
    }
    CompilerDirectives.transferToInterpreterAndInvalidate();
    addEntry(vm, table);
    return lookUp(vm, table, true);
  }

  private static boolean matches(long vm, Entry entry, long table, boolean isTable) {
    HeapConstant only = entry.only();
    return only != null
        ? table == only.get(vm)
        : (isTable || Word.isReference(table)) && Fields.shape(table) == entry.shape();
  }

  private long load(long vm, Entry entry, long table) {
    if (entry.location() == 0) {
      return entry.open() ? HashPart.getShortString(table, key.get(vm)) : Word.NIL;
    }
    Known known = entry.known();
    return known != null ? known.get(vm) : Fields.load(table, entry.location(), region);
  }

  private void addEntry(long vm, long table) {
    Shapes shapes = function.context().space().shapes();
    int shared = shapes.of(table).slot();
    boolean remade = false;
    if (deservesWatch(vm, table, shapes.of(table))) {
      shapes.watch(table);
      // Too many of its kind have been made, and the earlier ones are probably out of use.
      remade = !shapes.of(table).isWatched() && !hasEntered(REMADE);
    }
    if (remade) {
      enter(REMADE);
    }
    List<Entry> kept = new ArrayList<>();
    for (Entry entry : entries) {
      if (entry.isValid() && entry.shape() != shared && !(remade && entry.only() != null)) {
        kept.add(entry);
      }
    }
    if (kept.size() == MAX_SHAPES || ++additions > MAX_ADDITIONS) {
      enter(MEGAMORPHIC);
      kept.clear();
    } else {
      kept.add(entryFor(table, shapes));
    }
    entries = kept.toArray(NONE);
  }

  private boolean deservesWatch(long vm, long table, Shape shape) {
    if (role == Role.NAMED) {
      long value = Fields.get(vm, table, key.get(vm));
      return origin != null
          && !origin.varies()
          && additions == 0
          && (Values.isFunction(value)
              || origin.isTopLevel()
                  && Values.isTable(value)
                  && Values.ownMetatable(table) == Word.NIL);
    }
    // A metatable with one field is often made anew for each object.
    return role == Role.CLASS || role == Role.METATABLE && shape.fieldCount() > 1;
  }

  private Entry entryFor(long table, Shapes shapes) {
    Shape shape = shapes.of(table);
    int location = shape.locationOf(key.slot());
    if (!shape.isWatched()) {
      function.retain(shapes.record(shape));
      return new Entry(shape.slot(), null, location, shape.isOpen(), null);
    }
    Speculation unchanged = shape.watch().unchanged(key.slot());
    long value = location == 0 ? Word.NIL : Fields.load(table, location, region);
    Known known = unchanged == null ? null : Known.of(function.context(), value, unchanged);
    return new Entry(shape.slot(), shape.watch().table(), location, shape.isOpen(), known);
  }
}
