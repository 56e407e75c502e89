package dev.perigee.lua.runtime;

import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.HeapConstant;
import dev.perigee.lua.bytecode.Prototype;
import dev.perigee.lua.parser.Parser;
import java.nio.charset.StandardCharsets;
import java.util.IdentityHashMap;
import java.util.Map;

/** One context's {@link Routine}s, each parsed when it is first needed. */
public final class Routines {
  private final LuaContext context;
  private final Map<Routine, Prototype> prototypes = new IdentityHashMap<>();
  private final Map<Routine, Integer> sharedSlots = new IdentityHashMap<>();

  Routines(LuaContext context) {
    this.context = context;
  }

  /** The closure that all of Java's calls share. */
  public long shared(Routine routine) {
    Integer slot = sharedSlots.get(routine);
    if (slot == null) {
      slot = context.heap().slots().strong(newClosure(routine));
      sharedSlots.put(routine, slot);
    }
    return context.heap().slots().get(slot);
  }

  /** A closure with profiles of its own, which lives as long as {@code owner}. */
  public HeapConstant copyFor(LuaFunction owner, Routine routine) {
    long closure = newClosure(routine);
    owner.retain(closure);
    return context.space().constants().of(closure);
  }

  private long newClosure(Routine routine) {
    Prototype prototype = prototypes.get(routine);
    if (prototype == null) {
      byte[] chunk = "return ".concat(routine.source()).getBytes(StandardCharsets.ISO_8859_1);
      prototype = Parser.parse(chunk, "=".concat(routine.name())).children().getFirst();
      prototypes.put(routine, prototype);
    }
    return context.load(prototype, Word.NIL, ScriptFunction.Origin.ROUTINE);
  }
}
