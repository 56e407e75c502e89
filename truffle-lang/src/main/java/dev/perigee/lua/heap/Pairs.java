package dev.perigee.lua.heap;

import dev.perigee.gc.memory.Allocation;
import dev.perigee.gc.memory.Header;
import dev.perigee.gc.memory.Memory;
import dev.perigee.gc.memory.Region;

/** Immutable linked lists that end in nil. */
public final class Pairs {
  private static final int FIRST = 8;
  private static final int REST = 16;
  private static final int WORDS = 3;

  private Pairs() {}

  public static long of(long vm, long first, long rest) {
    long pair = Allocation.bump(vm, WORDS * Long.BYTES);
    Allocation.initHeader(pair, Kind.INTERNAL, Header.CELL, WORDS, 0);
    Memory.initValue(pair, FIRST, first, Region.FIXED);
    Memory.initValue(pair, REST, rest, Region.FIXED);
    return pair;
  }

  public static long first(long pair) {
    return Memory.loadValue(pair, FIRST, Region.FIXED);
  }

  public static long rest(long pair) {
    return Memory.loadValue(pair, REST, Region.FIXED);
  }
}
