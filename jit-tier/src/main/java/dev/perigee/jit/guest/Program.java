package dev.perigee.jit.guest;

import org.jspecify.annotations.Nullable;

/** The functions of one context. The compiler thread may ask too. */
public interface Program {
  /** Null if the slot is not a function's. */
  @Nullable GuestFunction functionAt(int slot);
}
