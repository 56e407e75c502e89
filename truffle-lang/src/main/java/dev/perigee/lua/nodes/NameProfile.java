package dev.perigee.lua.nodes;

import com.oracle.truffle.api.CompilerDirectives;
import com.oracle.truffle.api.CompilerDirectives.CompilationFinal;
import com.oracle.truffle.api.nodes.ExplodeLoop;
import dev.perigee.jit.guest.HeapConstant;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.runtime.LuaFunction;
import java.util.Arrays;

/**
 * The few names that a computed key has been, as in a proxy or a getter. Each then gets the caches
 * of a constant key, and where the key is a constant after inlining, its test folds away.
 */
final class NameProfile {
  static final int MAX_NAMES = 3;
  static final int OTHER = -1;

  private static final HeapConstant[] NONE = {};

  @CompilationFinal(dimensions = 1)
  private HeapConstant[] names = NONE;

  @CompilationFinal private boolean varies;

  /** A constant index, or {@link #OTHER}. Pass it straight to a method, as for a case profile. */
  @ExplodeLoop
  int of(long vm, LuaFunction function, long key) {
    HeapConstant[] known = names;
    for (int i = 0; i < known.length; i++) {
      if (key == known[i].get(vm)) {
        return i;
      }
    }
    if (varies) {
      return OTHER;
    }
    CompilerDirectives.transferToInterpreterAndInvalidate();
    if (known.length == MAX_NAMES || !Strings.isName(key)) {
      varies = true;
      names = NONE;
      return OTHER;
    }
    HeapConstant[] more = Arrays.copyOf(known, known.length + 1);
    more[known.length] = function.context().space().constants().of(key);
    function.retain(key);
    names = more;
    return known.length;
  }

  HeapConstant name(int index) {
    return names[index];
  }
}
