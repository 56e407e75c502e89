package dev.perigee.jit.eval;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import org.jspecify.annotations.Nullable;

/**
 * A field whose value compiled code takes as a constant. Reflection would have the JVM generate a
 * class for each field that is read often; a variable handle of the exact type needs none.
 */
final class JavaField {
  private final VarHandle handle;
  private final Class<?> type;
  private final boolean isStatic;

  JavaField(Field field) throws IllegalAccessException {
    handle =
        MethodHandles.privateLookupIn(field.getDeclaringClass(), MethodHandles.lookup())
            .unreflectVarHandle(field);
    type = field.getType();
    isStatic = Modifier.isStatic(field.getModifiers());
  }

  @Nullable Object get(@Nullable Object holder) {
    if (isStatic) {
      return handle.get();
    } else if (type == int.class) {
      return (int) handle.get(holder);
    } else if (type == long.class) {
      return (long) handle.get(holder);
    } else if (type == boolean.class) {
      return (boolean) handle.get(holder);
    }
    return handle.get(holder);
  }
}
