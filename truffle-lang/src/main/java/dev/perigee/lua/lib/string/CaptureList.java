package dev.perigee.lua.lib.string;

import com.oracle.truffle.api.nodes.ExplodeLoop;
import dev.perigee.jit.guest.Helper;
import dev.perigee.jit.guest.Pure;
import dev.perigee.jit.guest.Transfer;
import dev.perigee.lua.heap.ValueLists;
import dev.perigee.lua.nodes.ValueProfile;
import dev.perigee.lua.runtime.LuaContext;

/** Puts the captures of the latest match in the transfer area, for one call site. */
final class CaptureList {
  private final LuaContext context;
  private final ValueProfile counts = new ValueProfile();

  CaptureList(LuaContext context) {
    this.context = context;
  }

  /** How many there are. It guards, so it comes before any store. */
  long count(long program) {
    if (Program.field(program, Program.UNFINISHED) != 0) {
      PatternFault.check(context, PatternFault.UNFINISHED_CAPTURE.code());
    }
    return counts.of(Captures.count(program));
  }

  /** Makes the list of them, or of the whole match if there are none. */
  static void set(long vm, long subject, long match, long count) {
    if (count == 0) {
      ValueLists.set(vm, Captures.wholeMatch(vm, subject, match));
    } else {
      setFrom(vm, 0, subject, count);
    }
  }

  /** Ends the list with them, from an index on. */
  static void setFrom(long vm, int first, long subject, long count) {
    if (ValueLists.isUnrolled(count)) {
      copy(vm, first, subject, count);
    } else {
      copyMany(vm, first, subject, count);
    }
  }

  @ExplodeLoop
  private static void copy(long vm, int first, long subject, long count) {
    for (long i = 0; i < count; i++) {
      Transfer.set(vm, first + i, Captures.value(vm, subject, i));
    }
    Transfer.setCount(vm, first + count);
  }

  /** Pure, because no guard that follows it has any use for the list that was there. */
  @Helper
  @Pure
  private static void copyMany(long vm, int first, long subject, long count) {
    copy(vm, first, subject, count);
  }
}
