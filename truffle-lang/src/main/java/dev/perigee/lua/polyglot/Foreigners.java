package dev.perigee.lua.polyglot;

import com.oracle.truffle.api.TruffleLanguage;
import com.oracle.truffle.api.interop.InteropLibrary;
import com.oracle.truffle.api.interop.UnsupportedMessageException;
import dev.perigee.lua.heap.Cells;
import dev.perigee.lua.heap.Closures;
import dev.perigee.lua.heap.Userdata;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.runtime.BuiltinFunction;
import dev.perigee.lua.runtime.LuaContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The host values that one Lua state holds. An object with identity has only one Lua value. */
final class Foreigners {
  /** About what Java spends on holding one, so that they count and lead to collections. */
  private static final int BYTES_EACH = 256;

  private final Embedding embedding;
  private final LuaContext context;
  private final long vm;
  private final HostBuiltin function;
  private final List<HostBuiltin> metamethods = new ArrayList<>();
  private final Map<Identity, Foreign> known = new HashMap<>();
  private final Map<TypeKey, ForeignType> types = new HashMap<>();

  /** Interop sees no difference between a class's static side and its {@code Class} object. */
  private record Identity(Object object, int hash, boolean isStatic) {
    @Override
    public boolean equals(@Nullable Object other) {
      InteropLibrary interop = InteropLibrary.getUncached();
      return other instanceof Identity that
          && isStatic == that.isStatic
          && (object == that.object || interop.isIdentical(object, that.object, interop));
    }

    @Override
    public int hashCode() {
      return hash;
    }
  }

  /** A class's instances, its static side and its {@code Class} object all have their own type. */
  private record TypeKey(Object javaClass, boolean isClass, boolean isStatic) {}

  Foreigners(Embedding embedding) {
    this.embedding = embedding;
    context = embedding.context();
    vm = context.vm();
    function = new HostBuiltin(HostOperation.FUNCTION, embedding);
    for (HostOperation operation : HostOperation.METAMETHODS) {
      metamethods.add(new HostBuiltin(operation, embedding));
    }
  }

  Foreign of(Object object, InteropLibrary interop) throws UnsupportedMessageException {
    if (!interop.hasIdentity(object)) {
      return create(object, interop);
    }
    boolean isStatic = embedding.env().isHostSymbol(object);
    Identity identity = new Identity(object, interop.identityHashCode(object), isStatic);
    Foreign foreign = known.get(identity);
    if (foreign == null) {
      foreign = create(object, interop);
      materialize(foreign, identity);
      known.put(identity, foreign);
    }
    return foreign;
  }

  private Foreign create(Object object, InteropLibrary interop) {
    TruffleLanguage.Env env = embedding.env();
    boolean isHost = env.isHostObject(object);
    Object plain = isHost ? env.asHostObject(object) : object;
    boolean isLambda = plain.getClass().isSynthetic();
    if (interop.isExecutable(object) && (isLambda || !interop.hasMembers(object))) {
      return new Foreign(object, null);
    }
    boolean isClass = plain instanceof Class;
    TypeKey key =
        new TypeKey(isClass ? plain : plain.getClass(), isClass, env.isHostSymbol(object));
    return new Foreign(
        object, types.computeIfAbsent(key, _ -> new ForeignType(embedding, metamethods)));
  }

  long wordOf(Foreign foreign) {
    if (foreign.slot == 0) {
      materialize(foreign, null);
    }
    return context.heap().slots().get(foreign.slot);
  }

  private void materialize(Foreign foreign, @Nullable Identity identity) {
    long word = Userdata.create(vm, foreign);
    ForeignType type = foreign.type();
    if (type == null) {
      word = context.function(function).newClosure(word);
    } else {
      Values.setPlainMetatable(vm, word, type.metatable());
    }
    foreign.slot = context.heap().slots().weak(word, () -> forget(foreign, identity));
    context.heap().addExternalBytes(BYTES_EACH);
  }

  private void forget(Foreign foreign, @Nullable Identity identity) {
    foreign.slot = 0;
    known.remove(identity);
    context.heap().addExternalBytes(-BYTES_EACH);
  }

  /** Takes any word. */
  @Nullable Foreign peerOf(long word) {
    boolean isHostFunction =
        Values.isFunction(word)
            && context.functionOf(word) instanceof BuiltinFunction builtin
            && builtin.builtin() == function;
    long holder = isHostFunction ? Cells.get(Closures.cell(word, 0)) : word;
    return Values.isUserdata(holder) && Userdata.peer(vm, holder) instanceof Foreign foreign
        ? foreign
        : null;
  }
}
