package dev.perigee.jit.code;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.util.Optional;

/**
 * Calls native functions of up to six words. All of them go through one signature, because linking
 * each further one would cost milliseconds.
 */
public final class NativeCalls {
  private static final MethodHandle DOWNCALL = link();

  private NativeCalls() {}

  public static long call(MemorySegment function, long a, long b, long c) {
    return call(function, a, b, c, 0, 0, 0);
  }

  public static long call(MemorySegment function, long a, long b, long c, long d, long e, long f) {
    try {
      return (long) DOWNCALL.invokeExact(function, a, b, c, d, e, f);
    } catch (RuntimeException | Error unchecked) {
      throw unchecked;
    } catch (Throwable checked) {
      throw new IllegalStateException(checked);
    }
  }

  /** A function of the C library. */
  public static MemorySegment lookUp(String name) {
    Optional<MemorySegment> function = Linker.nativeLinker().defaultLookup().find(name);
    if (function.isEmpty()) {
      throw new UnsupportedOperationException("the C library has no " + name);
    }
    return function.get();
  }

  @SuppressWarnings("restricted")
  private static MethodHandle link() {
    ValueLayout word = ValueLayout.JAVA_LONG;
    return Linker.nativeLinker()
        .downcallHandle(FunctionDescriptor.of(word, word, word, word, word, word, word));
  }
}
