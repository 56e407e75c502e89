package dev.perigee.lua.polyglot;

import com.oracle.truffle.api.interop.InteropException;
import com.oracle.truffle.api.interop.InteropLibrary;
import dev.perigee.gc.heap.Peer;
import org.jspecify.annotations.Nullable;

/** A value of the host's that Lua holds, as a userdata or, if it can only be called, a function. */
sealed class Foreign implements Peer permits Method, ForeignIteration {
  static final Object[] NO_ARGUMENTS = {};

  /** The weak slot of the Lua value, or 0 while there is none. */
  int slot;

  private final Object object;
  private final @Nullable ForeignType type;
  private final InteropSite calls = new InteropSite();

  /** A function has no type. */
  Foreign(Object object, @Nullable ForeignType type) {
    this.object = object;
    this.type = type;
  }

  final Object object() {
    return object;
  }

  final @Nullable ForeignType type() {
    return type;
  }

  final InteropLibrary calls() {
    return calls.library();
  }

  /** Calling a class makes an instance. */
  Object call(Object[] arguments) throws InteropException {
    InteropLibrary interop = calls();
    return type != null && interop.isInstantiable(object)
        ? interop.instantiate(object, arguments)
        : interop.execute(object, arguments);
  }
}
