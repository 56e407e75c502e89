package dev.perigee.lua.cli;

import dev.perigee.jit.code.Backend;
import dev.perigee.jit.code.PerfMap;
import dev.perigee.jit.x86.X86Backend;
import dev.perigee.lua.host.Channel;
import dev.perigee.lua.host.Host;
import dev.perigee.lua.host.HostException;
import dev.perigee.lua.host.OpenMode;
import dev.perigee.lua.inspect.Inspector;
import dev.perigee.lua.runtime.LuaContext;
import java.io.IOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Carries out the options that look into a run. */
final class Inspection {
  private final Options options;
  private final Host host;
  private final Consumer<String> errors;
  private final Inspector inspector;
  private @Nullable Channel page;
  private boolean failed;

  Inspection(Options options, LuaContext context, Host host, Consumer<String> errors) {
    this.options = options;
    this.host = host;
    this.errors = errors;
    inspector = Inspector.attach(context);
  }

  /** Opens the files first, so that a bad name does not cost a whole run. */
  boolean start() {
    if (options.wantsPerfMap()) {
      startPerfMap();
    }
    String path = options.explainPath();
    if (path != null) {
      try {
        page = host.open(path, OpenMode.WRITE);
        inspector.traceCompilations();
      } catch (HostException e) {
        fail(path + ": " + e.getMessage());
      }
    }
    if (!failed && (page != null || options.has("--profile"))) {
      inspector.startSampling();
    }
    return !failed;
  }

  private void startPerfMap() {
    Backend backend = X86Backend.forHost();
    try {
      if (backend != null) {
        backend.setListener(new PerfMap(PerfMap.createFile(), options.has("--perf-map=lines")));
      }
    } catch (IOException e) {
      fail(e.getMessage());
    }
  }

  void finish() {
    inspector.stopSampling();
    if (options.has("--profile")) {
      errors.accept(inspector.profile());
    }
    if (page != null) {
      String title = options.hasScript() ? options.words().get(options.scriptIndex()) : "Lua";
      byte[] bytes = inspector.page(title);
      try {
        try {
          page.write(bytes, 0, bytes.length);
        } finally {
          page.close();
        }
      } catch (HostException e) {
        fail(options.explainPath() + ": " + e.getMessage());
      }
    }
  }

  /** Whether a file could not be written. */
  boolean failed() {
    return failed;
  }

  private void fail(String why) {
    failed = true;
    errors.accept(Command.NAME + ": cannot write " + why);
  }
}
