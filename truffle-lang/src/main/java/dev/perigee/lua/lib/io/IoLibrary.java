package dev.perigee.lua.lib.io;

import dev.perigee.lua.builtins.Modules;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.heap.Tables;
import dev.perigee.lua.runtime.LuaContext;

/** Opens {@code io}. */
public final class IoLibrary {
  private IoLibrary() {}

  public static void open(LuaContext context, Streams streams) {
    long vm = context.vm();
    long metatable = Modules.registryTable(context, Handles.TYPE_NAME);
    Handles handles = new Handles(context, streams, metatable);
    LineIterator lines = new LineIterator(handles);
    long methods = Tables.create(vm);
    for (FileMethod.Kind kind : FileMethod.Kind.values()) {
      FileMethod method = new FileMethod(kind, handles, lines);
      if (kind == FileMethod.Kind.RELEASE) {
        Modules.define(context, metatable, "__gc", method);
        Modules.define(context, metatable, "__close", method);
      } else if (kind == FileMethod.Kind.TOSTRING) {
        Modules.define(context, metatable, "__tostring", method);
      } else {
        Modules.define(context, methods, method.front());
      }
    }
    Tables.set(vm, metatable, "__name", Strings.of(vm, Handles.TYPE_NAME));
    Tables.set(vm, metatable, "__index", methods);

    long io = Tables.create(vm);
    for (IoFunction.Kind kind : IoFunction.Kind.values()) {
      Modules.define(context, io, new IoFunction(kind, handles, lines).front());
    }
    handles.setDefault(false, handles.create(streams.input()));
    handles.setDefault(true, handles.create(streams.output()));
    Tables.set(vm, io, "stdin", handles.defaultHandle(false));
    Tables.set(vm, io, "stdout", handles.defaultHandle(true));
    Tables.set(vm, io, "stderr", handles.create(streams.error()));
    Modules.publish(context, "io", io);
  }
}
