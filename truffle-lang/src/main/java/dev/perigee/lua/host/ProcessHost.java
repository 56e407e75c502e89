package dev.perigee.lua.host;

import dev.perigee.gc.memory.Memory;
import dev.perigee.gc.memory.Region;
import org.jspecify.annotations.Nullable;

/** Everything that this process may do, as a C program would do it. One thread uses it. */
public final class ProcessHost implements Host, AutoCloseable {
  static final int SCRATCH = 64 << 10;

  private static final long O_WRONLY = 1;
  private static final long O_RDWR = 2;
  private static final long O_CREAT = 0x40;
  private static final long O_TRUNC = 0x200;
  private static final long O_APPEND = 0x400;
  private static final long ANYONE_READS_AND_WRITES = 0b110_110_110;
  private static final long CLOCK_THREAD_CPUTIME_ID = 3;
  private static final long PRIO_PROCESS = 0;
  private static final long SIGINT = 2;
  private static final long SIG_DFL = 0;

  // Offsets in a struct tm.
  private static final int TM_ISDST = 32;
  private static final int TM_GMTOFF = 40;
  private static final int TM_ZONE = 48;

  private final long scratch = Libc.allocate(2L * SCRATCH);
  private final Channel input;
  private final Channel output;
  private final Channel error;
  private volatile boolean interrupted;

  public ProcessHost() {
    input = new Descriptor(this, 0, 0);
    output = new Descriptor(this, 1, 0);
    error = new Descriptor(this, 2, 0);
  }

  /** With other standard streams for Lua; commands still inherit those of the process. */
  public ProcessHost(Channel input, Channel output, Channel error) {
    this.input = input;
    this.output = output;
    this.error = error;
  }

  /** Gives SIGINT its default action, without which the JVM will not handle it. */
  public static void stopIgnoringInterrupts() {
    Libc.SIGNAL.call(SIGINT, SIG_DFL, 0);
  }

  /** Linux keeps a niceness for each thread. A refusal is ignored. */
  public static void setNiceness(int thread, int niceness) {
    Libc.SETPRIORITY.call(PRIO_PROCESS, thread, niceness);
  }

  long scratch() {
    return scratch;
  }

  /** From any thread: while this is set, a wait for standard input or a command's output fails. */
  public void setInterrupted(boolean interrupted) {
    this.interrupted = interrupted;
  }

  public boolean isInterrupted() {
    return interrupted;
  }

  @Override
  public Channel standardInput() {
    return input;
  }

  @Override
  public Channel standardOutput() {
    return output;
  }

  @Override
  public Channel standardError() {
    return error;
  }

  @Override
  public Channel open(String path, OpenMode mode) throws HostException {
    long flags =
        (!mode.writes() ? 0 : mode.reads() ? O_RDWR : O_WRONLY)
            | (mode.creates() ? O_CREAT : 0)
            | (mode.truncates() ? O_TRUNC : 0)
            | (mode.appends() ? O_APPEND : 0);
    try (NativeString name = new NativeString(path)) {
      long number = Libc.OPEN.checked(name.address(), flags, ANYONE_READS_AND_WRITES);
      return new Descriptor(this, (int) number, 0);
    }
  }

  @Override
  public String createTemporaryFile() throws HostException {
    try (NativeString template = new NativeString("/tmp/lua_XXXXXX")) {
      Libc.CLOSE.call(Libc.MKSTEMP.checkedOnce(template.address(), 0, 0), 0, 0);
      return Libc.text(template.address());
    }
  }

  @Override
  public void remove(String path) throws HostException {
    try (NativeString name = new NativeString(path)) {
      Libc.REMOVE.checked(name.address(), 0, 0);
    }
  }

  @Override
  public void rename(String from, String to) throws HostException {
    try (NativeString source = new NativeString(from);
        NativeString target = new NativeString(to)) {
      Libc.RENAME.checked(source.address(), target.address(), 0);
    }
  }

  @Override
  public @Nullable String environment(String name) {
    try (NativeString key = new NativeString(name)) {
      long value = Libc.GETENV.call(key.address(), 0, 0);
      return value == 0 ? null : Libc.text(value);
    }
  }

  @Override
  public boolean hasShell() {
    return Libc.SYSTEM.call(0, 0, 0) != 0;
  }

  @Override
  public Termination execute(String command) throws HostException {
    try (NativeString line = new NativeString(command)) {
      return termination(Libc.SYSTEM.checkedOnce(line.address(), 0, 0));
    }
  }

  static Termination termination(long waitStatus) {
    int signal = (int) waitStatus & 0x7f;
    return new Termination(signal == 0, signal == 0 ? (int) waitStatus >> 8 & 0xff : signal);
  }

  @Override
  public Channel pipe(String command, boolean toInput) throws HostException {
    try (NativeString line = new NativeString(command);
        NativeString mode = new NativeString(toInput ? "w" : "r")) {
      long file = Libc.POPEN.checked(line.address(), mode.address(), 0);
      return new Descriptor(this, (int) Libc.FILENO.call(file, 0, 0), file);
    }
  }

  /** Of this thread: with the JVM's own threads counted, the clock would outrun the wall's. */
  @Override
  public double processorSeconds() {
    Libc.CLOCK_GETTIME.call(CLOCK_THREAD_CPUTIME_ID, scratch, 0);
    long microseconds = field(0) * 1_000_000 + field(Long.BYTES) / 1000;
    return microseconds / 1e6;
  }

  @Override
  public @Nullable Zone zoneAt(long epochSecond) {
    long moment = scratch + SCRATCH / 2;
    Memory.storeLong(moment, 0, epochSecond, Region.CONTEXT);
    return Libc.LOCALTIME_R.call(moment, scratch, 0) == 0
        ? null
        : new Zone((int) field(TM_GMTOFF), (int) field(TM_ISDST) > 0, Libc.text(field(TM_ZONE)));
  }

  private long field(int offset) {
    return Memory.loadLong(scratch, offset, Region.CONTEXT);
  }

  /** No channel of this host may be used afterwards. */
  @Override
  public void close() {
    Libc.FREE.call(scratch, 0, 0);
  }
}
