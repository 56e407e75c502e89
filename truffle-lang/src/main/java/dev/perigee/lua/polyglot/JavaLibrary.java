package dev.perigee.lua.polyglot;

import com.oracle.truffle.api.TruffleLanguage;
import com.oracle.truffle.api.exception.AbstractTruffleException;
import dev.perigee.lua.builtins.Modules;
import dev.perigee.lua.heap.Tables;
import dev.perigee.lua.runtime.LuaContext;

/** The table {@code java}. */
final class JavaLibrary {
  private JavaLibrary() {}

  static void open(Embedding embedding) {
    LuaContext context = embedding.context();
    long table = Tables.create(context.vm());
    Modules.define(
        context,
        table,
        new HostBuiltin(HostOperation.TYPE, embedding),
        new HostBuiltin(HostOperation.TO_TABLE, embedding),
        new HostBuiltin(HostOperation.INSTANCE_OF, embedding));
    Modules.publish(context, "java", table);
  }

  /** One message for all failures, so that a script cannot learn which classes exist. */
  static Object type(TruffleLanguage.Env env, Object name) {
    if (!(name instanceof String className)) {
      throw new Refusal("bad argument #1 to 'type' (string expected)");
    }
    try {
      if (env.isHostLookupAllowed()) {
        return env.lookupHostSymbol(className);
      }
    } catch (AbstractTruffleException expected) {
      // The filter refused it, or there is no such class.
    }
    throw new Refusal("class '" + className + "' is not allowed or does not exist");
  }
}
