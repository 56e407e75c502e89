package dev.perigee.lua.runtime;

import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.HeapConstant;
import dev.perigee.jit.guest.Speculation;
import org.jspecify.annotations.Nullable;

/** A value that compiled code may take as a constant, for as long as a speculation holds. */
public record Known(Speculation unchanged, long word, @Nullable HeapConstant object) {
  public static Known of(LuaContext context, long value, Speculation unchanged) {
    return new Known(
        unchanged, value, Word.isReference(value) ? context.space().constants().of(value) : null);
  }

  public boolean holds() {
    return unchanged.holds() && (object == null || object.alive().holds());
  }

  /** Only while it {@link #holds}. */
  public long get(long vm) {
    return object == null ? word : object.get(vm);
  }
}
