package dev.perigee.lua.polyglot;

import com.oracle.truffle.api.CompilerDirectives;
import com.oracle.truffle.api.interop.InteropLibrary;
import com.oracle.truffle.api.interop.UnsupportedMessageException;
import dev.perigee.gc.heap.HeapExhausted;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.Transfer;
import dev.perigee.lua.bytecode.Prototype;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.heap.ValueLists;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.runtime.LuaContext;
import java.nio.charset.StandardCharsets;

/** Carries values between Lua and the host. */
final class Marshal {
  private final Embedding embedding;
  private final LuaContext context;
  private final long vm;
  private final Foreigners foreigners;

  Marshal(Embedding embedding) {
    this.embedding = embedding;
    context = embedding.context();
    vm = context.vm();
    foreigners = new Foreigners(embedding);
  }

  Foreigners foreigners() {
    return foreigners;
  }

  /** Fills the transfer area. It may collect. */
  void pass(Object... values) {
    if (values.length >= ValueLists.MAX_COUNT - 2) {
      throw LuaException.of("stack overflow");
    }
    try {
      store(values);
    } catch (HeapExhausted e) {
      if (!context.safepoints().makeRoomAfter(e)) {
        throw e;
      }
      store(values);
    }
  }

  private void store(Object[] values) {
    for (int i = 0; i < values.length; i++) {
      Transfer.set(vm, i, toLua(values[i]));
    }
    Transfer.setCount(vm, values.length);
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

  Object toHost(long word) {
    if (Word.isFloat(word)) {
      return Word.asFloat(word);
    } else if (Word.isInteger(word)) {
      return Word.asInteger(word);
    } else if (Values.isString(word)) {
      return ByteString.orText(Strings.toBytes(word));
    } else if (Values.isTable(word)) {
      return new LuaTable(embedding, word);
    } else if (word == Word.NIL) {
      return Nil.INSTANCE;
    } else if (word == Word.TRUE || word == Word.FALSE) {
      return word == Word.TRUE;
    }
    Foreign foreign = foreigners.peerOf(word);
    return foreign == null || foreign instanceof Method || foreign instanceof ForeignIteration
        ? new LuaObject(embedding, word)
        : foreign.object();
  }

  /** Takes any interop value, and also this package's own stand-ins. It never collects. */
  long toLua(Object value) {
    if (value instanceof LuaObject object && object.embedding() == embedding) {
      return object.word();
    } else if (value instanceof Integer number) {
      return Word.ofSmallInteger(number);
    } else if (value instanceof Long number) {
      return Word.ofInteger(vm, number);
    } else if (value instanceof String text) {
      return Strings.of(vm, text.getBytes(StandardCharsets.UTF_8));
    } else if (value instanceof Double number) {
      return Word.ofFloat(Word.canonical(number));
    } else if (value instanceof Boolean truth) {
      return Word.ofBoolean(truth);
    }
    return otherToLua(value);
  }

  private long otherToLua(Object value) {
    return switch (value) {
      case Nil _ -> Word.NIL;
      case Float number -> toLua(number.doubleValue());
      case ByteString string -> Strings.of(vm, string.bytes());
      case Operation operation -> context.closure(operation).get(vm);
      case Prototype chunk -> embedding.load(chunk);
      case TableCopy copy -> copy.toTable(this, vm);
      case Foreign foreign -> foreigners.wordOf(foreign);
      default -> interopToLua(value, InteropLibrary.getUncached(value));
    };
  }

  private long interopToLua(Object value, InteropLibrary interop) {
    try {
      if (interop.isNull(value)) {
        return Word.NIL;
      } else if (interop.isString(value)) {
        return toLua(interop.asString(value));
      } else if (interop.isBoolean(value)) {
        return toLua(interop.asBoolean(value));
      } else if (interop.isNumber(value) && interop.fitsInLong(value)) {
        return toLua(interop.asLong(value));
      } else if (interop.isNumber(value) && interop.fitsInDouble(value)) {
        return toLua(interop.asDouble(value));
      }
      return foreigners.wordOf(foreigners.of(value, interop));
    } catch (UnsupportedMessageException e) {
      throw CompilerDirectives.shouldNotReachHere(e);
    }
  }
}
