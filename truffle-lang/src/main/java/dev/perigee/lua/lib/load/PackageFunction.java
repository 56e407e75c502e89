package dev.perigee.lua.lib.load;

import dev.perigee.gc.memory.Word;
import dev.perigee.lua.builtins.Call;
import dev.perigee.lua.builtins.Checks;
import dev.perigee.lua.builtins.JavaBuiltin;
import dev.perigee.lua.builtins.Modules;
import dev.perigee.lua.heap.Cells;
import dev.perigee.lua.heap.Closures;
import dev.perigee.lua.heap.Concatenation;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.heap.Tables;
import dev.perigee.lua.heap.ValueLists;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.lib.base.Indexing;
import dev.perigee.lua.runtime.Levels;

/** {@code require}, the searchers and their kin. The one upvalue is the table {@code package}. */
record PackageFunction(Kind kind, SourceFiles files) implements JavaBuiltin {
  static final String PRELOAD = "_PRELOAD";

  private static final String NO_C_MODULES = "C modules are not supported by Perigee";

  // What require keeps across calls.
  private static final int SEARCHERS = 0;
  private static final int LOADER = 1;
  private static final int LOADER_DATA = 2;

  enum Kind {
    LOADFILE,
    LOADLIB,
    REQUIRE,
    SEARCHPATH,
    PRELOAD_SEARCHER,
    LUA_SEARCHER,
    C_SEARCHER,
    C_ROOT_SEARCHER
  }

  @Override
  public boolean isRepeatable() {
    return kind != Kind.REQUIRE && kind != Kind.LOADFILE;
  }

  @Override
  public String name() {
    return kind.name();
  }

  @Override
  public void call(Call call) {
    switch (kind) {
      case LOADFILE -> loadFile(call);
      case LOADLIB -> {
        call.string(0);
        call.string(1);
        call.push(Word.NIL);
        call.push(NO_C_MODULES);
        call.push("absent");
      }
      case REQUIRE -> require(call);
      case SEARCHPATH -> searchPath(call);
      case PRELOAD_SEARCHER -> searchPreloaded(call);
      case LUA_SEARCHER -> searchFiles(call, "path", call.text(0));
      case C_SEARCHER -> searchFiles(call, "cpath", call.text(0));
      case C_ROOT_SEARCHER -> {
        int dot = call.text(0).indexOf('.');
        if (dot >= 0) {
          searchFiles(call, "cpath", call.text(0).substring(0, dot));
        }
      }
    }
  }

  private void loadFile(Call call) {
    long chunk = files.load(call.has(0) ? call.text(0) : null, call.text(1, "bt"));
    ValueLists.set(call.vm());
    if (!Values.isFunction(chunk)) {
      call.push(Word.NIL);
    } else if (call.count() > 2 && Closures.cellCount(chunk) > 0) {
      Cells.set(call.vm(), Closures.cell(chunk, 0), call.get(2));
    }
    call.push(chunk);
  }

  private void searchPath(Call call) {
    String module = call.text(0);
    SearchPath path = SearchPath.of(call.text(1), module, call.text(2, "."), call.text(3, "/"));
    String file = path.find(files);
    ValueLists.set(call.vm());
    if (file == null) {
      call.push(Word.NIL);
    }
    call.push(file == null ? path.describeFailure() : file);
  }

  private static void searchPreloaded(Call call) {
    long loader =
        Indexing.get(call, Modules.registryTable(call.context(), PRELOAD), call.string(0));
    if (loader == Word.NIL) {
      call.push("no field package.preload['" + call.text(0) + "']");
    } else {
      call.push(loader);
      call.push(":preload:");
    }
  }

  private void searchFiles(Call call, String field, String module) {
    long templates = packageField(call, field);
    if (!Concatenation.accepts(templates)) {
      throw call.error("'package." + field + "' must be a string");
    }
    SearchPath path = SearchPath.of(text(call, templates), module, ".", "/");
    String file = path.find(files);
    if (file == null) {
      ValueLists.set(call.vm(), Strings.of(call.vm(), path.describeFailure()));
      return;
    }
    long chunk = kind == Kind.LUA_SEARCHER ? files.load(file) : Strings.of(call.vm(), NO_C_MODULES);
    if (!Values.isFunction(chunk)) {
      String subject = "module '" + call.text(0) + "' from file '" + file + "'";
      throw call.error("error loading " + subject + ":\n\t" + Strings.toJava(chunk));
    }
    ValueLists.set(call.vm(), chunk, Strings.of(call.vm(), file));
  }

  private static void require(Call call) {
    long module = loaded(call);
    if (Word.isTruthy(module)) {
      call.push(module);
      return;
    }
    findLoader(call);
    module = call.invoke(call.kept(LOADER), call.string(0), call.kept(LOADER_DATA));
    if (module != Word.NIL) {
      setLoaded(call, module);
    }
    module = loaded(call);
    if (module == Word.NIL) {
      module = Word.TRUE;
      setLoaded(call, module);
    }
    call.push(module);
    call.push(call.kept(LOADER_DATA));
  }

  private static void findLoader(Call call) {
    long vm = call.vm();
    call.keep(SEARCHERS, packageField(call, "searchers"));
    if (!Values.isTable(call.kept(SEARCHERS))) {
      throw call.error("'package.searchers' must be a table");
    }
    StringBuilder failure = new StringBuilder("module '" + call.text(0) + "' not found:");
    for (long index = 1; ; index++) {
      long searcher = Tables.getInteger(vm, call.kept(SEARCHERS), index);
      if (searcher == Word.NIL) {
        throw call.error(failure.toString());
      }
      ValueLists.set(vm, call.string(0));
      call.invokeOnList(searcher);
      long answer = ValueLists.at(vm, 0);
      if (Values.isFunction(answer)) {
        call.keep(LOADER, answer);
        call.keep(LOADER_DATA, ValueLists.at(vm, 1));
        return;
      } else if (Concatenation.accepts(answer)) {
        failure.append("\n\t").append(text(call, answer));
      }
    }
  }

  private static long loaded(Call call) {
    return Indexing.get(call, Modules.registryTable(call.context(), Levels.LOADED), call.string(0));
  }

  private static void setLoaded(Call call, long module) {
    Indexing.set(
        call, Modules.registryTable(call.context(), Levels.LOADED), call.string(0), module);
  }

  private static long packageField(Call call, String key) {
    return Indexing.get(call, Cells.get(call.cell(0)), Strings.of(call.vm(), key));
  }

  private static String text(Call call, long stringOrNumber) {
    return Strings.toJava(Checks.string(call.context(), 0, stringOrNumber));
  }
}
