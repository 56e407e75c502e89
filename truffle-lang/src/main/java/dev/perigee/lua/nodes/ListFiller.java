package dev.perigee.lua.nodes;

import com.oracle.truffle.api.CompilerDirectives;
import com.oracle.truffle.api.CompilerDirectives.CompilationFinal;
import dev.perigee.jit.guest.ProfiledNode;
import dev.perigee.jit.guest.Transfer;
import dev.perigee.lua.heap.ArrayPart;
import dev.perigee.lua.heap.Lists;
import dev.perigee.lua.heap.ValueLists;

/** Moves the values in the transfer area into a new table; a few of them, with no loop. */
public final class ListFiller extends ProfiledNode {
  private static final int OCCUPIED = 1;

  /** The one kind of array that has suited every list so far, or 0 before the first. */
  @CompilationFinal private int kind;

  /** As {@link Lists#append}. */
  public void append(long vm, long table, int before, int expected) {
    long count = Transfer.count(vm);
    boolean inline = CompilerDirectives.inInterpreter() || ValueLists.isUnrolled(count);
    if (inline && before == 0 && count > 0 && !hasEntered(OCCUPIED)) {
      if (Lists.isFresh(vm, table)) {
        Lists.fill(vm, table, kindFor(vm));
        return;
      }
      enter(OCCUPIED);
    }
    Lists.append(vm, table, before, expected);
  }

  private int kindFor(long vm) {
    int known = kind;
    if (known != 0 && Lists.allFit(vm, known)) {
      return known;
    }
    CompilerDirectives.transferToInterpreterAndInvalidate();
    kind = known == 0 ? Lists.kindFor(vm) : ArrayPart.VALUES;
    return kind;
  }
}
