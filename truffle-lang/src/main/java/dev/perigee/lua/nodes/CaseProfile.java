package dev.perigee.lua.nodes;

import com.oracle.truffle.api.CompilerDirectives;
import com.oracle.truffle.api.CompilerDirectives.CompilationFinal;
import com.oracle.truffle.api.nodes.ExplodeLoop;

/** Which values a small number has had. In compiled code each is a path where it is a constant. */
public final class CaseProfile {
  @CompilationFinal private int cases;

  /** Pass the result straight to a method: at the next join it stops being a constant. */
  @ExplodeLoop
  public int of(long value) {
    if (CompilerDirectives.inInterpreter()) {
      cases |= 1 << value;
      return (int) value;
    }
    for (int candidate = 0; cases >>> candidate != 0; candidate++) {
      if ((cases >>> candidate & 1) != 0 && value == candidate) {
        return candidate;
      }
    }
    CompilerDirectives.transferToInterpreterAndInvalidate();
    return 0;
  }
}
