package dev.perigee.lua.host;

import dev.perigee.gc.memory.Memory;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.nio.charset.StandardCharsets;
import java.util.Locale;

/**
 * Functions of the C library, which unlike Java's take names as bytes and report error numbers.
 *
 * <p>Each shape of downcall costs milliseconds to link, so all share one, which the heap has linked
 * already: six integers in registers, of which a function ignores those that it does not take.
 */
enum Libc {
  CLOCK_GETTIME(Result.INT),
  CLOSE(Result.INT),
  FILENO(Result.INT),
  FREE(Result.INT),
  GETENV(Result.POINTER),
  ISATTY(Result.INT),
  LOCALTIME_R(Result.POINTER),
  LSEEK(Result.LONG),
  MALLOC(Result.POINTER),
  MKSTEMP(Result.INT),
  OPEN(Result.INT),
  PCLOSE(Result.INT),
  POLL(Result.INT),
  POPEN(Result.POINTER),
  READ(Result.LONG),
  REMOVE(Result.INT),
  RENAME(Result.INT),
  SETPRIORITY(Result.INT),
  SIGNAL(Result.LONG),
  STRERROR(Result.POINTER),
  STRLEN(Result.LONG),
  SYSTEM(Result.INT),
  WRITE(Result.LONG);

  private enum Result {
    INT,
    LONG,
    POINTER
  }

  private final MemorySegment address;
  private final Result result;

  Libc(Result result) {
    this.result = result;
    address = Plain.SYMBOLS.findOrThrow(name().toLowerCase(Locale.ROOT));
  }

  long call(long a, long b, long c) {
    try {
      return narrow((long) Plain.CALL.invokeExact(address, a, b, c, 0L, 0L, 0L));
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  /**
   * For a function that has no effect when it fails. It is then called again, by the shape of
   * downcall that saves {@code errno}, which most programs so never link.
   */
  long checked(long a, long b, long c) throws HostException {
    long value = call(a, b, c);
    return failed(value) ? checkedOnce(a, b, c) : value;
  }

  long checkedOnce(long a, long b, long c) throws HostException {
    long value;
    int errno;
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment state = arena.allocate(Linker.Option.captureStateLayout());
      value = narrow((long) Capturing.CALL.invokeExact(address, state, a, b, c, 0L, 0L, 0L));
      errno = state.get(ValueLayout.JAVA_INT, Capturing.ERRNO);
    } catch (Throwable e) {
      throw unchecked(e);
    }
    if (failed(value)) {
      throw new HostException(errno);
    }
    return value;
  }

  private long narrow(long register) {
    return result == Result.INT ? (int) register : register;
  }

  private boolean failed(long value) {
    return value == (result == Result.POINTER ? 0 : -1);
  }

  private static RuntimeException unchecked(Throwable e) {
    if (e instanceof Error error) {
      throw error;
    }
    return e instanceof RuntimeException runtime ? runtime : new IllegalStateException(e);
  }

  static long allocate(long bytes) {
    long address = MALLOC.call(bytes, 0, 0);
    if (address == 0) {
      throw new OutOfMemoryError();
    }
    return address;
  }

  /** Reads a C string. */
  static String text(long address) {
    byte[] bytes = new byte[(int) STRLEN.call(address, 0, 0)];
    Memory.read(address, bytes, 0, bytes.length);
    return new String(bytes, StandardCharsets.ISO_8859_1);
  }

  /** Apart from the enum, whose constructor cannot read its static fields. */
  private static final class Plain {
    static final SymbolLookup SYMBOLS = Linker.nativeLinker().defaultLookup();
    static final ValueLayout WORD = ValueLayout.JAVA_LONG;
    static final FunctionDescriptor SHAPE =
        FunctionDescriptor.of(WORD, WORD, WORD, WORD, WORD, WORD, WORD);

    @SuppressWarnings("restricted")
    static final MethodHandle CALL = Linker.nativeLinker().downcallHandle(SHAPE);
  }

  private static final class Capturing {
    @SuppressWarnings("restricted")
    static final MethodHandle CALL =
        Linker.nativeLinker().downcallHandle(Plain.SHAPE, Linker.Option.captureCallState("errno"));

    static final long ERRNO =
        Linker.Option.captureStateLayout()
            .byteOffset(MemoryLayout.PathElement.groupElement("errno"));
  }
}
