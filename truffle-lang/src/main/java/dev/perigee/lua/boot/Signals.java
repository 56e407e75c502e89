package dev.perigee.lua.boot;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;

/**
 * Handlers for operating-system signals. The JDK's only way to set one is {@code sun.misc.Signal},
 * which javac either hides or warns about, hence the reflection.
 */
public final class Signals {
  private Signals() {}

  /**
   * Runs {@code action} on a new thread whenever the signal arrives. A signal that the JVM keeps
   * for itself (under {@code -Xrs}), or was started with ignored, stays as it is.
   *
   * @param name the signal's name without its prefix, such as {@code INT}
   * @return false if the signal stays ignored
   */
  public static boolean handle(String name, Runnable action) {
    InvocationHandler dispatch =
        (proxy, method, arguments) -> {
          if (method.getDeclaringClass() == Object.class) {
            return method.invoke(action, arguments);
          }
          action.run();
          return null;
        };
    try {
      Class<?> signal = Class.forName("sun.misc.Signal");
      Class<?> handler = Class.forName("sun.misc.SignalHandler");
      Object previous =
          signal
              .getMethod("handle", signal, handler)
              .invoke(
                  null,
                  signal.getConstructor(String.class).newInstance(name),
                  Proxy.newProxyInstance(
                      Signals.class.getClassLoader(), new Class<?>[] {handler}, dispatch));
      return previous != handler.getField("SIG_IGN").get(null);
    } catch (ReflectiveOperationException expected) {
      // The signal keeps its default action.
      return true;
    }
  }
}
