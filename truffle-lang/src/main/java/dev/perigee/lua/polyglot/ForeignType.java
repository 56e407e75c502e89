package dev.perigee.lua.polyglot;

import com.oracle.truffle.api.interop.InteropLibrary;
import dev.perigee.gc.heap.Slots;
import dev.perigee.lua.builtins.Modules;
import dev.perigee.lua.bytecode.Prototype;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.heap.Tables;
import dev.perigee.lua.host.Utf8;
import dev.perigee.lua.parser.Parser;
import dev.perigee.lua.runtime.Builtin;
import dev.perigee.lua.runtime.LuaContext;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The metatable that the host objects of one class share. Its {@code __index} is Lua code with a
 * table of the methods met so far, so that compiled code finds a method without leaving.
 */
final class ForeignType {
  private static final Prototype INDEX =
      Parser.parse(
              "return function(o, k) return methods[k] or find(o, k) end"
                  .getBytes(StandardCharsets.ISO_8859_1),
              "=index")
          .children()
          .getFirst();

  private final Embedding embedding;
  private final long vm;
  private final Slots slots;
  private final int metatable;
  private final int knownMethods;
  private final Map<String, Method> methods = new HashMap<>();
  private final InteropSite accesses = new InteropSite();

  ForeignType(Embedding embedding, List<HostBuiltin> metamethods) {
    this.embedding = embedding;
    LuaContext context = embedding.context();
    vm = context.vm();
    slots = context.heap().slots();
    long table = Tables.create(vm);
    Modules.define(context, table, metamethods.toArray(new Builtin[0]));
    long known = Tables.create(vm);
    long environment = Tables.create(vm);
    Tables.set(vm, environment, "methods", known);
    Tables.set(vm, environment, "find", Tables.get(vm, table, "__index"));
    Tables.set(vm, table, "__index", context.load(INDEX, environment, true));
    Tables.set(vm, table, "__name", Strings.of(vm, "host object"));
    metatable = slots.strong(table);
    knownMethods = slots.strong(known);
  }

  long metatable() {
    return slots.get(metatable);
  }

  InteropLibrary interop() {
    return accesses.library();
  }

  /**
   * The function for a method of this type.
   *
   * @param isFinal whether the name means this method on every object of the type
   */
  Method method(String name, @Nullable Object owner, boolean isFinal) {
    Method method = methods.computeIfAbsent(name, _ -> new Method(name, owner));
    if (isFinal) {
      long function = embedding.marshal().toLua(method);
      Tables.set(vm, slots.get(knownMethods), Utf8.encode(name), function);
    }
    return method;
  }
}
