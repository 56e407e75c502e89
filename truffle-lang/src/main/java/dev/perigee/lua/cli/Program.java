package dev.perigee.lua.cli;

import dev.perigee.gc.memory.Word;
import dev.perigee.lua.builtins.Call;
import dev.perigee.lua.builtins.JavaBuiltin;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.heap.Tables;
import dev.perigee.lua.heap.ValueLists;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.host.Utf8;
import dev.perigee.lua.lib.base.Indexing;
import dev.perigee.lua.lib.load.SourceFiles;
import dev.perigee.lua.runtime.LuaContext;
import java.util.List;

/** What the options ask for, in order. It is a builtin, the one that ends every traceback. */
final class Program implements JavaBuiltin {
  private final Options options;
  private final Session session;
  private final LuaContext context;
  private final long vm;
  private final SourceFiles files;

  Program(Options options, Session session) {
    this.options = options;
    this.session = session;
    context = session.context();
    vm = context.vm();
    files = new SourceFiles(context, session.streams());
  }

  @Override
  public String name() {
    return "main";
  }

  /** Returns whether all went well; if not, it has said why. */
  boolean run() {
    ValueLists.set(vm);
    return report(context.tryCall(context.closure(this).get(vm)))
        && ValueLists.at(vm, 0) == Word.TRUE;
  }

  @Override
  public void call(Call call) {
    boolean showsVersion = options.has("-v") || options.has("-i");
    if (showsVersion) {
      printVersion();
    }
    defineArg();
    boolean succeeded = report(initialize() && runSteps(call) && runScript(call));
    if (succeeded && options.has("-i")) {
      new Prompt(session, call).run();
    } else if (succeeded && !options.hasScript() && !options.has("-e") && !showsVersion) {
      runStandardInput(call);
    }
    ValueLists.set(vm, Word.ofBoolean(succeeded));
  }

  private void printVersion() {
    String release = Program.class.getPackage().getImplementationVersion();
    String name = release == null ? "Perigee" : "Perigee " + release;
    session.streams().output().print("Lua 5.4.8 (" + name + ")\n");
  }

  private void defineArg() {
    List<String> words = options.words();
    int zero = options.hasScript() ? options.scriptIndex() : -1;
    long arg = Tables.create(vm);
    String command = System.getProperty("perigee.command", Command.NAME);
    Tables.setInteger(vm, arg, -1L - zero, Strings.of(vm, Utf8.encode(command)));
    for (int i = 0; i < words.size(); i++) {
      Tables.setInteger(vm, arg, (long) i - zero, Strings.of(vm, words.get(i)));
    }
    Tables.set(vm, context.globals(), "arg", arg);
  }

  private boolean initialize() {
    for (String variable :
        options.has("-E") ? List.<String>of() : List.of("LUA_INIT_5_4", "LUA_INIT")) {
      String value = session.streams().host().environment(variable);
      if (value != null) {
        return runWithoutArguments(
            value.startsWith("@")
                ? files.load(value.substring(1))
                : session.load(value, "=" + variable));
      }
    }
    return true;
  }

  private boolean runSteps(Call call) {
    for (Options.Step step : options.steps()) {
      if (step.letter() == 'W') {
        context.warn("@on");
      } else if (!runStep(call, step)) {
        return false;
      }
    }
    return true;
  }

  private boolean runStep(Call call, Options.Step step) {
    return step.letter() == 'e'
        ? runWithoutArguments(session.load(step.argument(), "=(command line)"))
        : require(call, step.argument());
  }

  /** Takes "global=module", or a module whose global is its name up to any hyphen. */
  private boolean require(Call call, String request) {
    int equals = request.indexOf('=');
    int end = equals >= 0 ? equals : request.indexOf('-');
    long require = global(call, "require");
    ValueLists.set(vm, Strings.of(vm, request.substring(equals + 1)));
    if (!session.call(require)) {
      return false;
    }
    long module = ValueLists.at(vm, 0);
    String name = end < 0 ? request : request.substring(0, end);
    Indexing.set(call, context.globals(), Strings.of(vm, name), module);
    return true;
  }

  /** Its arguments come from {@code arg}, which earlier steps may have changed. */
  private boolean runScript(Call call) {
    if (!options.hasScript()) {
      return true;
    }
    call.keep(0, files.load(options.scriptPath()));
    call.keep(1, global(call, "arg"));
    if (!Values.isTable(call.kept(1))) {
      throw call.error("'arg' is not a table");
    }
    long count = Indexing.length(call, call.kept(1));
    ValueLists.set(vm);
    for (long index = 1; index <= count; index++) {
      call.push(Tables.getInteger(vm, call.kept(1), index));
    }
    return session.run(call.kept(0));
  }

  /** As with {@code lua}, an error in a script that is piped in leaves the exit code alone. */
  private void runStandardInput(Call call) {
    if (session.streams().host().standardInput().isTerminal()) {
      printVersion();
      new Prompt(session, call).run();
    } else {
      report(runWithoutArguments(files.load(null)));
    }
  }

  private long global(Call call, String name) {
    return Indexing.get(call, context.globals(), Strings.of(vm, name));
  }

  private boolean runWithoutArguments(long chunk) {
    ValueLists.set(vm);
    return session.run(chunk);
  }

  private boolean report(boolean succeeded) {
    if (!succeeded) {
      session.streams().error().print(Command.NAME + ": " + session.error() + "\n");
    }
    return succeeded;
  }
}
