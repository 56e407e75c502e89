package dev.perigee.jit.eval;

import dev.perigee.gc.memory.Region;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Routine;
import java.lang.classfile.TypeKind;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Collections;
import org.jspecify.annotations.Nullable;

/** A boundary method with its object arguments bound, called with the raw bits of the others. */
final class JavaRoutine implements Routine.Java {
  private static final Object PASSED = new Object();

  private final JavaMethod method;

  /** The slots of a call, with {@link #PASSED} for each primitive. */
  private final @Nullable Object[] arguments;

  /** Made at the first call: most boundaries never get one, and linking generates classes. */
  private volatile @Nullable MethodHandle handle;

  private JavaRoutine(JavaMethod method, @Nullable Object[] arguments) {
    this.method = method;
    this.arguments = arguments;
  }

  /** The arguments are the slots of a call. */
  static JavaRoutine of(JavaMethod method, @Nullable Object[] arguments) {
    JavaRoutine shared = method.boundary;
    if (shared != null) {
      return shared;
    }
    Object[] kept = new Object[arguments.length];
    boolean bindsObjects = false;
    for (int i = 0; i < kept.length; i++) {
      kept[i] = arguments[i] instanceof Node ? PASSED : arguments[i];
      bindsObjects |= kept[i] != null && kept[i] != PASSED;
    }
    JavaRoutine routine = new JavaRoutine(method, kept);
    method.boundary = bindsObjects ? null : routine;
    return routine;
  }

  /** Threads may race here, each making an equal handle. */
  private MethodHandle link() {
    try {
      MethodHandle linked = overBits(bindObjects(find(method), arguments));
      handle = linked;
      return linked;
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("cannot call " + method, e);
    }
  }

  private static MethodHandle find(JavaMethod method) throws ReflectiveOperationException {
    Class<?> owner = method.owner.type();
    MethodHandles.Lookup lookup = MethodHandles.privateLookupIn(owner, MethodHandles.lookup());
    MethodType type =
        MethodType.fromMethodDescriptorString(
            method.type.descriptorString(), owner.getClassLoader());
    return method.isStatic
        ? lookup.findStatic(owner, method.name, type)
        : lookup.findVirtual(owner, method.name, type);
  }

  private static MethodHandle bindObjects(MethodHandle target, @Nullable Object[] arguments) {
    MethodHandle bound = target;
    int position = 0;
    for (Object argument : arguments) {
      if (argument == PASSED) {
        position++;
      } else if (argument != null) {
        Object[] value = {argument == Activation.NULL ? null : argument};
        bound = MethodHandles.insertArguments(bound, position, value);
      }
    }
    return bound;
  }

  /**
   * Adapts a handle over primitives to {@code (long[]) long}. The array may be longer than needed.
   */
  private static MethodHandle overBits(MethodHandle target) throws ReflectiveOperationException {
    MethodHandles.Lookup lookup = MethodHandles.publicLookup();
    MethodHandle adapted = target;
    if (target.type().returnType() == double.class) {
      MethodType toBits = MethodType.methodType(long.class, double.class);
      adapted =
          MethodHandles.filterReturnValue(
              adapted, lookup.findStatic(Double.class, "doubleToRawLongBits", toBits));
    }
    int count = target.type().parameterCount();
    for (int i = 0; i < count; i++) {
      if (target.type().parameterType(i) == double.class) {
        MethodType fromBits = MethodType.methodType(double.class, long.class);
        adapted =
            MethodHandles.filterArguments(
                adapted, i, lookup.findStatic(Double.class, "longBitsToDouble", fromBits));
      }
    }
    adapted =
        MethodHandles.explicitCastArguments(
            adapted, MethodType.methodType(long.class, Collections.nCopies(count, long.class)));
    for (int i = 0; i < count; i++) {
      adapted =
          MethodHandles.filterArguments(
              adapted,
              i,
              MethodHandles.insertArguments(MethodHandles.arrayElementGetter(long[].class), 1, i));
    }
    return MethodHandles.permuteArguments(
        adapted, MethodType.methodType(long.class, long[].class), new int[count]);
  }

  /** A call is dropped if it writes nothing and its result is unused; one with no result is not. */
  static long leastWrites(JavaMethod method) {
    return method.isPure && method.result != TypeKind.VOID ? 0 : Region.RAW.mask();
  }

  @Override
  public String name() {
    return method.toString();
  }

  @Override
  public long writes() {
    return method.isPure ? leastWrites(method) : ~(Region.FIXED.mask() | Region.TRANSFER.mask());
  }

  @Override
  public long invoke(long[] bits) {
    MethodHandle linked = handle;
    try {
      return (long) (linked != null ? linked : link()).invokeExact(bits);
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new IllegalStateException(method + " threw a checked exception", e);
    }
  }
}
