package dev.perigee.lua.builtins;

import dev.perigee.lua.nodes.NodeFactory;
import dev.perigee.lua.runtime.LuaContext;
import dev.perigee.lua.runtime.LuaOptions;

/** Makes contexts that run this implementation's nodes. */
public final class Contexts {
  private static final LuaContext.Language LANGUAGE =
      new LuaContext.Language(
          new NodeFactory(Iteration.NEXT), CoroutineBottom.COROUTINE, ProtectedCall.UNSEEN);

  private Contexts() {}

  /** A context with no libraries. */
  public static LuaContext bare(LuaOptions options) {
    return new LuaContext(options, LANGUAGE);
  }
}
