package dev.perigee.lua.lib.io;

import dev.perigee.gc.memory.Word;
import dev.perigee.lua.builtins.Call;
import dev.perigee.lua.heap.ValueLists;
import dev.perigee.lua.host.HostException;
import dev.perigee.lua.host.Termination;
import org.jspecify.annotations.Nullable;

/** The results by which library functions tell how a request to the host went. */
public final class Outcomes {
  private Outcomes() {}

  /** Replaces the results by nil, a message that names the path if there is one, and a number. */
  public static void failure(Call call, HostException e, @Nullable String path) {
    if (e.number() == HostException.INTERRUPTED) {
      call.context().safepoints().stop();
    }
    ValueLists.set(call.vm(), Word.NIL);
    call.push(path == null ? e.getMessage() : path + ": " + e.getMessage());
    call.pushInteger(e.number());
  }

  public static void termination(Call call, Termination termination) {
    call.push(termination.exited() && termination.code() == 0 ? Word.TRUE : Word.NIL);
    call.push(termination.exited() ? "exit" : "signal");
    call.pushInteger(termination.code());
  }
}
