package dev.perigee.lua.nodes;

import com.oracle.truffle.api.CompilerDirectives;
import com.oracle.truffle.api.CompilerDirectives.CompilationFinal;
import com.oracle.truffle.api.nodes.ExplodeLoop;
import dev.perigee.gc.memory.Region;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.HeapConstant;
import dev.perigee.lua.heap.Fields;
import dev.perigee.lua.heap.Regions;
import dev.perigee.lua.heap.Shape;
import dev.perigee.lua.heap.Shapes;
import java.util.Arrays;

/** Writes a constant name, by the shapes that it has seen. */
final class FieldWriter extends Writer {
  private static final int GENERIC = SUBCLASS_PATH;
  private static final int WAS_NIL = SUBCLASS_PATH << 1;
  private static final Entry[] NONE = {};

  private final HeapConstant name;
  private final Region region;
  private int additions;

  @CompilationFinal(dimensions = 1)
  private Entry[] entries = NONE;

  /** Tables of {@code shape} take the value at {@code location} and then have {@code result}. */
  private record Entry(int shape, int location, int result) {}

  FieldWriter(ScriptNode owner, HeapConstant name, int depth) {
    super(owner, depth);
    this.name = name;
    region = Regions.FIELD.withPart(name.slot());
  }

  @Override
  @ExplodeLoop
  boolean tryStore(long vm, long table, long key, long value) {
    for (Entry entry : entries) {
      if (Word.isReference(table) && Fields.shape(table) == entry.shape()) {
        return tryStore(vm, table, entry, value);
      }
    }
    if (CompilerDirectives.inInterpreter() && tryAddEntry(table)) {
      return tryStore(vm, table, key, value);
    }
    enter(GENERIC);
    return tryGenericStore(vm, table, key, value);
  }

  private boolean tryStore(long vm, long table, Entry entry, long value) {
    if (entry.result() != entry.shape()) {
      if (intercepts(vm, table)) {
        return false;
      }
      Fields.makeRoom(vm, table, entry.location());
      Fields.setShape(table, entry.result());
    } else if (Fields.load(table, entry.location(), region) == Word.NIL) {
      enter(WAS_NIL);
      if (intercepts(vm, table)) {
        return false;
      }
    }
    Fields.store(vm, table, entry.location(), value, region);
    return true;
  }

  /** Declines stores to a dictionary, and those that a watch must see. */
  private boolean tryAddEntry(long table) {
    Shapes shapes = owner.function.context().space().shapes();
    if (additions > FieldCache.MAX_SHAPES) {
      shapes.prepareField(table, name);
      return false;
    }
    Shape shape = shapes.of(table);
    boolean absent = shape.locationOf(name.slot()) == 0;
    if (absent && (shape.isOpen() || shape.isWatched())
        || shape.isWatched() && shape.watch().intercepts(name.slot())) {
      return false;
    }
    Shape result = absent ? shapes.successor(shape, name.slot()) : shape;
    int location = result.locationOf(name.slot());
    if (location == 0) {
      return false;
    } else if (++additions > FieldCache.MAX_SHAPES) {
      entries = NONE;
      return tryAddEntry(table);
    }
    owner.function.retain(shapes.record(result));
    Entry[] more = Arrays.copyOf(entries, entries.length + 1);
    more[entries.length] = new Entry(shape.slot(), location, result.slot());
    entries = more;
    return true;
  }

  @Override
  Writer createNext() {
    return new FieldWriter(owner, name, depth + 1);
  }
}
