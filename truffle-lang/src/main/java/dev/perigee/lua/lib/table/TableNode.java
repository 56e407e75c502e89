package dev.perigee.lua.lib.table;

import dev.perigee.gc.memory.Word;
import dev.perigee.lua.builtins.BuiltinNode;
import dev.perigee.lua.heap.Metamethod;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.nodes.MetamethodLookup;
import dev.perigee.lua.runtime.BuiltinFunction;

/** A function that takes tables, or other values that have the metamethods to act as tables. */
abstract class TableNode extends BuiltinNode {
  /** The first path that a subclass may use. */
  static final int OWN_PATH = SUBCLASS_PATH << 3;

  /** Paths. */
  static final int INDIRECT_LENGTH = SUBCLASS_PATH;

  static final int GENERAL = SUBCLASS_PATH << 1;
  private static final int NOT_A_TABLE = SUBCLASS_PATH << 2;

  @Child private MetamethodLookup index;
  @Child private MetamethodLookup newIndex;

  TableNode(BuiltinFunction function) {
    super(function);
    index = new MetamethodLookup(function, Metamethod.INDEX);
    newIndex = new MetamethodLookup(function, Metamethod.NEWINDEX);
  }

  /** Whether reading any element of the value is a raw access. */
  final boolean readsRaw(long vm, long list) {
    return Values.isTable(list) && index.ofTable(vm, list) == Word.NIL;
  }

  final boolean writesRaw(long vm, long list) {
    return Values.isTable(list) && newIndex.ofTable(vm, list) == Word.NIL;
  }

  /** Raises unless an argument is a table or has this metamethod. */
  final void requireSupport(long vm, int position, Metamethod event) {
    long value = argument(vm, position);
    if (!Values.isTable(value)) {
      enter(NOT_A_TABLE);
      if (event.of(vm, value) == Word.NIL) {
        table(vm, position);
      }
    }
  }
}
