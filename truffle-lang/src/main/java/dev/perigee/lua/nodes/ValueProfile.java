package dev.perigee.lua.nodes;

import com.oracle.truffle.api.CompilerDirectives;
import com.oracle.truffle.api.CompilerDirectives.CompilationFinal;
import dev.perigee.jit.guest.Control;
import dev.perigee.jit.guest.Transfer;

/** Makes a number a constant of compiled code, if it has always been the same. */
public final class ValueProfile {
  private static final int UNSEEN = 0;
  private static final int SAME = 1;
  private static final int VARIED = 2;

  @CompilationFinal private long only;
  @CompilationFinal private int state;

  public long of(long value) {
    if (state == VARIED || Control.isConstant(value)) {
      return value;
    }
    long expected = only;
    if (state == SAME && value == expected) {
      return expected;
    }
    CompilerDirectives.transferToInterpreterAndInvalidate();
    only = value;
    state++;
    return value;
  }

  /** Applies the profile to the count of the transfer area. */
  public void ofCount(long vm) {
    Transfer.setCount(vm, of(Transfer.count(vm)));
  }
}
