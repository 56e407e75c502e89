package dev.perigee.lua.polyglot;

import com.oracle.truffle.api.CompilerDirectives;
import com.oracle.truffle.api.interop.InteropLibrary;
import com.oracle.truffle.api.interop.UnsupportedMessageException;
import com.oracle.truffle.api.interop.UnsupportedTypeException;
import dev.perigee.gc.heap.Slots;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.Transfer;
import dev.perigee.lua.heap.LuaType;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.heap.ValueLists;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.Set;

/** Carries values between Lua and the host, and keeps alive the objects that the host holds. */
final class Marshal {
  private static final InteropLibrary INTEROP = InteropLibrary.getUncached();

  private final Embedding embedding;
  private final long vm;
  private final Slots slots;
  private final ReferenceQueue<LuaObject> dropped = new ReferenceQueue<>();

  /** A reference is queued only if it is itself reachable. */
  private final Set<Lease> leases = new HashSet<>();

  Marshal(Embedding embedding) {
    this.embedding = embedding;
    vm = embedding.context().vm();
    slots = embedding.context().heap().slots();
  }

  /** Returns a slot that holds the word until Java collects the holder. */
  int lease(LuaObject holder, long word) {
    Lease lease = new Lease(holder, dropped, slots.strong(word));
    leases.add(lease);
    return lease.slot;
  }

  /** Slots belong to the thread that runs Lua, so it frees them, before each call. */
  void freeDropped() {
    for (Reference<?> next = dropped.poll(); next instanceof Lease lease; next = dropped.poll()) {
      leases.remove(lease);
      slots.free(lease.slot);
    }
  }

  /** The values in the transfer area, as one. */
  Object results() {
    int count = (int) Transfer.count(vm);
    if (count <= 1) {
      return toHost(ValueLists.at(vm, 0));
    }
    Object[] values = new Object[count];
    for (int i = 0; i < count; i++) {
      values[i] = toHost(Transfer.get(vm, i));
    }
    return new ValueArray(values);
  }

  private Object toHost(long word) {
    return switch (LuaType.of(word)) {
      case NIL -> Nil.INSTANCE;
      case BOOLEAN -> word == Word.TRUE;
      case NUMBER ->
          Word.isFloat(word) ? (Object) Word.asFloat(word) : (Object) Word.asInteger(word);
      case STRING -> new String(Strings.toBytes(word), StandardCharsets.UTF_8);
      case TABLE -> new LuaTable(embedding, word);
      case FUNCTION, USERDATA, THREAD, LIGHT_USERDATA -> new LuaObject(embedding, word);
    };
  }

  long toLua(Object value) throws UnsupportedTypeException {
    try {
      if (value instanceof LuaObject object && object.embedding() == embedding) {
        return object.word();
      } else if (INTEROP.isString(value)) {
        return Strings.of(vm, INTEROP.asString(value).getBytes(StandardCharsets.UTF_8));
      } else if (INTEROP.fitsInLong(value)
          && !(value instanceof Double || value instanceof Float)) {
        return Word.ofInteger(vm, INTEROP.asLong(value));
      } else if (INTEROP.fitsInDouble(value)) {
        return Word.ofFloat(Word.canonical(INTEROP.asDouble(value)));
      } else if (INTEROP.isBoolean(value)) {
        return Word.ofBoolean(INTEROP.asBoolean(value));
      } else if (INTEROP.isNull(value)) {
        return Word.NIL;
      }
    } catch (UnsupportedMessageException e) {
      throw CompilerDirectives.shouldNotReachHere(e);
    }
    throw UnsupportedTypeException.create(new Object[] {value}, "Lua has no such kind of value");
  }

  private static final class Lease extends PhantomReference<LuaObject> {
    private final int slot;

    Lease(LuaObject holder, ReferenceQueue<LuaObject> queue, int slot) {
      super(holder, queue);
      this.slot = slot;
    }
  }
}
