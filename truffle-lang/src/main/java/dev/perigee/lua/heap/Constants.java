package dev.perigee.lua.heap;

import dev.perigee.gc.heap.Heap;
import dev.perigee.gc.memory.Header;
import dev.perigee.gc.memory.Memory;
import dev.perigee.gc.memory.Vm;
import dev.perigee.jit.guest.HeapConstant;
import dev.perigee.jit.guest.Speculation;
import dev.perigee.jit.ir.HeapObject;
import java.util.HashMap;
import java.util.Map;

/** Gives each object that nodes refer to its one {@link HeapConstant}. */
public final class Constants {
  /** Steps a key past another object's, once identities have wrapped around. */
  private static final long NEXT_KEY = 1L << 32;

  private final Heap heap;

  /**
   * By slot number for objects that record it as their descriptor; by negated identity for the
   * rest.
   */
  private final Map<Long, HeapConstant> known = new HashMap<>();

  Constants(Heap heap) {
    this.heap = heap;
  }

  /** For a reference that Lua can see. */
  public HeapConstant of(long object) {
    int kind = (int) Header.kind(object);
    boolean recordsSlot = kind <= Kind.LONG_STRING;
    long key =
        recordsSlot ? Strings.name(object) / Vm.SLOT_SIZE : -Values.identity(heap.vm(), object);
    for (HeapConstant found = known.get(key); found != null; found = known.get(key)) {
      if (found.get(heap.vm()) == object) {
        return found;
      }
      key -= NEXT_KEY;
    }
    Entry entry = new Entry();
    int slot = heap.slots().weak(object, entry);
    if (recordsSlot) {
      Memory.storeInt(object, Header.DESCRIPTOR, slot, Regions.NAME);
    }
    int descriptor = kind == Kind.FUNCTION ? (int) Closures.function(object) : 0;
    HeapConstant constant =
        new HeapConstant(new HeapObject(slot, kind, descriptor), new Speculation());
    entry.key = recordsSlot ? slot / Vm.SLOT_SIZE : key;
    known.put(entry.key, constant);
    return constant;
  }

  private final class Entry implements Runnable {
    private long key;

    @Override
    public void run() {
      known.remove(key).alive().invalidate();
    }
  }
}
