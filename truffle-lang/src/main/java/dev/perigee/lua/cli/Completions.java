package dev.perigee.lua.cli;

import dev.perigee.gc.memory.Word;
import dev.perigee.lua.heap.Metamethod;
import dev.perigee.lua.heap.Tables;
import dev.perigee.lua.heap.Traversal;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.runtime.LuaContext;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** The names that can finish a chain such as {@code io.stdout:wr}. It runs no Lua. */
record Completions(LuaContext context) {
  private static final Pattern NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");

  /** Bounds a cycle of {@code __index} tables. */
  private static final int MAX_ANCESTORS = 20;

  SortedSet<String> of(String chain) {
    long vm = context.vm();
    String[] names = chain.split("[.:]", -1);
    long owner = context.globals();
    for (int i = 0; i < names.length - 1; i++) {
      owner = field(owner, names[i]);
    }
    String start = names[names.length - 1];
    String head = chain.substring(0, chain.length() - start.length());
    SortedSet<String> found = new TreeSet<>();
    for (long table : tablesOf(owner)) {
      for (String key : Traversal.stringKeys(vm, table)) {
        if (key.startsWith(start) && NAME.matcher(key).matches()) {
          found.add(head + key);
        }
      }
    }
    return found;
  }

  private long field(long owner, String name) {
    for (long table : tablesOf(owner)) {
      long value = Tables.get(context.vm(), table, name);
      if (value != Word.NIL) {
        return value;
      }
    }
    return Word.NIL;
  }

  /** The tables in which indexing a value looks, in order. */
  private List<Long> tablesOf(long value) {
    List<Long> tables = new ArrayList<>();
    long next = value;
    for (int i = 0; i < MAX_ANCESTORS && next != Word.NIL; i++) {
      if (Values.isTable(next)) {
        tables.add(next);
      }
      next = Metamethod.INDEX.of(context.vm(), next);
    }
    return tables;
  }
}
