package dev.perigee.lua.lib.os;

import dev.perigee.gc.memory.Word;
import dev.perigee.lua.builtins.Call;
import dev.perigee.lua.builtins.JavaBuiltin;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.host.Host;
import dev.perigee.lua.host.HostException;
import dev.perigee.lua.host.ProgramExit;
import dev.perigee.lua.lib.io.Outcomes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The functions of the table {@code os}. */
record OsFunction(Kind kind, Host host) implements JavaBuiltin {
  enum Kind {
    CLOCK,
    DATE,
    DIFFTIME,
    EXECUTE,
    EXIT,
    GETENV,
    REMOVE,
    RENAME,
    SETLOCALE,
    TIME,
    TMPNAME
  }

  @Override
  public boolean isRepeatable() {
    return true;
  }

  @Override
  public String name() {
    return kind.name();
  }

  @Override
  public void call(Call call) {
    try {
      switch (kind) {
        case CLOCK -> call.pushFloat(host.processorSeconds());
        case DATE -> new Dates(call, host).date();
        case DIFFTIME -> call.pushFloat((double) call.integer(0) - (double) call.integer(1));
        case EXECUTE -> execute(call);
        case EXIT -> throw new ProgramExit(status(call), Word.isTruthy(call.get(1)));
        case GETENV -> pushOrNil(call, host.environment(call.text(0)));
        case REMOVE -> {
          host.remove(call.text(0));
          call.push(true);
        }
        case RENAME -> {
          host.rename(call.text(0), call.text(1));
          call.push(true);
        }
        case SETLOCALE -> setLocale(call);
        case TIME -> time(call);
        case TMPNAME -> call.push(host.createTemporaryFile());
      }
    } catch (HostException e) {
      if (kind == Kind.TMPNAME) {
        throw call.error("unable to generate a unique filename");
      }
      Outcomes.failure(call, e, kind == Kind.REMOVE ? call.text(0) : null);
    }
  }

  private void execute(Call call) throws HostException {
    if (call.has(0)) {
      Outcomes.termination(call, host.execute(call.text(0)));
    } else {
      call.push(host.hasShell());
    }
  }

  private static int status(Call call) {
    long code = call.get(0);
    return code == Word.TRUE ? 0 : code == Word.FALSE ? 1 : (int) call.integer(0, 0);
  }

  private void time(Call call) {
    if (call.has(0)) {
      new Dates(call, host).time();
    } else {
      call.pushInteger(Dates.now());
    }
  }

  /** There is only the C locale, so it is the native one too. */
  private static void setLocale(Call call) {
    String locale = call.text(0, "C");
    String category = call.text(1, "all");
    if (!List.of("all", "collate", "ctype", "monetary", "numeric", "time").contains(category)) {
      throw call.badArgument(1, "invalid option '" + category + "'");
    }
    pushOrNil(call, List.of("", "C", "POSIX").contains(locale) ? "C" : null);
  }

  private static void pushOrNil(Call call, @Nullable String text) {
    call.push(text == null ? Word.NIL : Strings.of(call.vm(), text));
  }
}
