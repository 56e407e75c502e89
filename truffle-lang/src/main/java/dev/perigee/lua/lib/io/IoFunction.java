package dev.perigee.lua.lib.io;

import dev.perigee.gc.memory.Word;
import dev.perigee.lua.builtins.Call;
import dev.perigee.lua.builtins.JavaBuiltin;
import dev.perigee.lua.heap.Concatenation;
import dev.perigee.lua.heap.ValueLists;
import dev.perigee.lua.host.Channel;
import dev.perigee.lua.host.Host;
import dev.perigee.lua.host.HostException;
import dev.perigee.lua.host.OpenMode;
import dev.perigee.lua.runtime.Builtin;

/** The functions of the table {@code io}. */
record IoFunction(Kind kind, Handles handles, LineIterator lines) implements JavaBuiltin {
  private static final boolean INPUT = false;
  private static final boolean OUTPUT = true;

  enum Kind {
    CLOSE,
    FLUSH,
    INPUT,
    LINES,
    OPEN,
    OUTPUT,
    POPEN,
    READ,
    TMPFILE,
    TYPE,
    WRITE
  }

  @Override
  public boolean isRepeatable() {
    return kind != Kind.READ;
  }

  @Override
  public String name() {
    return kind.name();
  }

  @Override
  public Style style() {
    return kind == Kind.READ || kind == Kind.WRITE ? Style.HIDDEN : Style.INTERPRETED;
  }

  /** What Lua calls. */
  Builtin front() {
    return Shortcut.before(this, kind == Kind.WRITE, handles.defaultSlot(kind == Kind.WRITE));
  }

  @Override
  public void call(Call call) {
    try {
      switch (kind) {
        case CLOSE ->
            handles.close(
                call, call.count() > 0 ? handles.openStream(call) : current(call, OUTPUT));
        case FLUSH -> {
          handles.defaultStream(call, OUTPUT).synchronize();
          call.push(true);
        }
        case INPUT -> redirect(call, INPUT);
        case LINES -> lines(call);
        case OPEN -> open(call);
        case OUTPUT -> redirect(call, OUTPUT);
        case POPEN -> pipe(call);
        case READ -> Formats.readArguments(call, handles.defaultStream(call, INPUT), 0);
        case TMPFILE -> openTemporary(call);
        case TYPE -> type(call);
        case WRITE -> {
          Formats.writeArguments(call, handles.defaultStream(call, OUTPUT), 0);
          call.push(handles.defaultHandle(OUTPUT));
        }
      }
    } catch (HostException e) {
      Outcomes.failure(call, e, kind == Kind.OPEN || kind == Kind.POPEN ? call.text(0) : null);
    }
  }

  /** A default stream, where it stands in for a missing argument. */
  private Stream current(Call call, boolean output) {
    return handles.openStream(call, handles.defaultHandle(output), Handles.CLOSED);
  }

  private void redirect(Call call, boolean output) {
    if (Concatenation.accepts(call.get(0))) {
      handles.setDefault(output, openOrRaise(call, output ? OpenMode.WRITE : OpenMode.READ));
    } else if (call.has(0)) {
      handles.openStream(call);
      handles.setDefault(output, call.get(0));
    }
    call.push(handles.defaultHandle(output));
  }

  private long openOrRaise(Call call, OpenMode mode) {
    try {
      return open(call, call.text(0), mode);
    } catch (HostException e) {
      throw call.error("cannot open file '" + call.text(0) + "' (" + e.getMessage() + ")");
    }
  }

  private long open(Call call, String path, OpenMode mode) throws HostException {
    Stream stream = handles.streams().open(path, mode);
    ValueLists.set(call.vm());
    return handles.create(stream);
  }

  private void lines(Call call) {
    if (!call.has(0)) {
      current(call, INPUT);
      call.push(lines.create(call, handles.defaultHandle(INPUT), false));
      return;
    }
    long handle = openOrRaise(call, OpenMode.READ);
    call.push(lines.create(call, handle, true));
    call.push(Word.NIL);
    call.push(Word.NIL);
    call.push(handle);
  }

  private void open(Call call) throws HostException {
    String path = call.text(0);
    OpenMode mode = OpenMode.parse(call.text(1, "r"));
    if (mode == null) {
      throw call.badArgument(1, "invalid mode");
    }
    call.push(open(call, path, mode));
  }

  private void pipe(Call call) throws HostException {
    String command = call.text(0);
    String mode = call.text(1, "r");
    boolean writes = mode.equals("w");
    if (!writes && !mode.equals("r")) {
      throw call.badArgument(1, "invalid mode");
    }
    Streams streams = handles.streams();
    streams.flushAll();
    Channel channel = streams.host().pipe(command, writes);
    call.push(handles.create(streams.adopt(channel, writes ? OpenMode.WRITE : OpenMode.READ)));
  }

  private void openTemporary(Call call) throws HostException {
    Host host = handles.streams().host();
    String path = host.createTemporaryFile();
    try {
      call.push(open(call, path, new OpenMode(true, true, true, false)));
    } finally {
      host.remove(path);
    }
  }

  private void type(Call call) {
    Stream stream = handles.streamOf(call.any(0));
    if (stream == null) {
      call.push(Word.NIL);
    } else {
      call.push(stream.isClosed() ? "closed file" : "file");
    }
  }
}
