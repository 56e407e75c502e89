package dev.perigee.lua.polyglot;

import com.oracle.truffle.api.TruffleFile;
import com.oracle.truffle.api.TruffleLanguage;
import com.oracle.truffle.api.io.TruffleProcessBuilder;
import dev.perigee.lua.host.Channel;
import dev.perigee.lua.host.Host;
import dev.perigee.lua.host.HostException;
import dev.perigee.lua.host.OpenMode;
import dev.perigee.lua.host.Termination;
import dev.perigee.lua.host.Utf8;
import dev.perigee.lua.host.Zone;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** As much of the world as a polyglot context's permissions grant. Names are UTF-8. */
final class EmbeddedHost implements Host {
  private final TruffleLanguage.Env env;
  private final long startNanos = System.nanoTime();

  EmbeddedHost(TruffleLanguage.Env env) {
    this.env = env;
  }

  @Override
  public Channel standardInput() {
    return new JavaChannels.Input(env.in(), null);
  }

  @Override
  public Channel standardOutput() {
    return new JavaChannels.Output(env.out(), null);
  }

  @Override
  public Channel standardError() {
    return new JavaChannels.Output(env.err(), null);
  }

  @Override
  public Channel open(String path, OpenMode mode) throws HostException {
    Set<StandardOpenOption> options = EnumSet.noneOf(StandardOpenOption.class);
    if (mode.reads()) {
      options.add(StandardOpenOption.READ);
    }
    if (mode.writes()) {
      options.add(StandardOpenOption.WRITE);
    }
    if (mode.creates()) {
      options.add(StandardOpenOption.CREATE);
    }
    if (mode.truncates()) {
      options.add(StandardOpenOption.TRUNCATE_EXISTING);
    }
    return new JavaChannels.File(Attempt.get(() -> file(path).newByteChannel(options)), mode);
  }

  private TruffleFile file(String path) {
    return env.getPublicTruffleFile(Utf8.decode(path));
  }

  @Override
  public String createTemporaryFile() throws HostException {
    return Utf8.encode(Attempt.get(() -> env.createTempFile(null, "lua_", "")).getPath());
  }

  @Override
  public void remove(String path) throws HostException {
    Attempt.run(() -> file(path).delete());
  }

  @Override
  public void rename(String from, String to) throws HostException {
    Attempt.run(() -> file(from).move(file(to), StandardCopyOption.REPLACE_EXISTING));
  }

  @Override
  public @Nullable String environment(String name) {
    String value = env.getEnvironment().get(Utf8.decode(name));
    return value == null ? null : Utf8.encode(value);
  }

  @Override
  public boolean hasShell() {
    return env.isCreateProcessAllowed();
  }

  @Override
  public Termination execute(String command) throws HostException {
    Process process = start(command, false);
    Attempt.run(process.getOutputStream()::close);
    return JavaChannels.waitFor(process);
  }

  @Override
  public Channel pipe(String command, boolean toInput) throws HostException {
    Process process = start(command, !toInput);
    if (toInput) {
      return new JavaChannels.Output(process.getOutputStream(), process);
    }
    Attempt.run(process.getOutputStream()::close);
    return new JavaChannels.Input(process.getInputStream(), process);
  }

  /** What the command writes goes to the context's streams, unless Lua is to read it. */
  private Process start(String command, boolean isRead) throws HostException {
    return Attempt.get(
        () -> {
          TruffleProcessBuilder builder =
              env.newProcessBuilder("/bin/sh", "-c", Utf8.decode(command));
          builder.clearEnvironment(true).environment(env.getEnvironment());
          builder.redirectError(builder.createRedirectToStream(env.err()));
          if (!isRead) {
            builder.redirectOutput(builder.createRedirectToStream(env.out()));
          }
          return builder.start();
        });
  }

  /** The context's age: it may move between threads, so no thread's clock is its own. */
  @Override
  public double processorSeconds() {
    return (System.nanoTime() - startNanos) / 1e9;
  }

  @Override
  public @Nullable Zone zoneAt(long epochSecond) {
    try {
      ZonedDateTime time = Instant.ofEpochSecond(epochSecond).atZone(env.getTimeZone());
      return new Zone(
          time.getOffset().getTotalSeconds(),
          time.getZone().getRules().isDaylightSavings(time.toInstant()),
          DateTimeFormatter.ofPattern("z", Locale.US).format(time));
    } catch (DateTimeException e) {
      return null;
    }
  }
}
