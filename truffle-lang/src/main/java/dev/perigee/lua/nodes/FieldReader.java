package dev.perigee.lua.nodes;

import dev.perigee.jit.guest.HeapConstant;
import dev.perigee.lua.runtime.CapturedVariable;
import org.jspecify.annotations.Nullable;

/** Reads a constant name. */
final class FieldReader extends Reader {
  private final HeapConstant name;
  @Child private FieldCache field;

  FieldReader(Destination owner, HeapConstant name, @Nullable CapturedVariable origin, int depth) {
    super(owner, depth);
    this.name = name;
    FieldCache.Role own = origin == null ? FieldCache.Role.INSTANCE : FieldCache.Role.NAMED;
    field = new FieldCache(owner.function(), name, depth > 0 ? FieldCache.Role.CLASS : own, origin);
  }

  @Override
  long rawGet(long vm, long table, long key) {
    return field.get(vm, table);
  }

  @Override
  Reader createNext() {
    return new FieldReader(owner, name, null, depth + 1);
  }
}
