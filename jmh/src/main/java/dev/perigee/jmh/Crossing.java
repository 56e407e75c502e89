package dev.perigee.jmh;

import java.util.stream.IntStream;

/** Something that an embedding application does. Each chunk runs on Lua 5.4 and on LuaJ. */
public enum Crossing {
  CONTEXT("Make a context, run a chunk, close it", "return 1"),
  CALL("Java calls Lua: one addition", "return function(a, b) return a + b end"),
  WORK(
      "Java calls Lua: 100 operations",
      "return function(x, y) for i = 1, 25 do x = (x * 3 + y + i) % 1009 end return x end"),
  FUNCTION(
      "Lua calls a Java function 100 times",
      "return function(add) local n = 0 for i = 1, 100 do n = add(n, i) end return n end"),
  METHOD(
      "Lua calls a Java method 100 times",
      "return function(o) local n = 0 for i = 1, 100 do n = o:add(n, i) end return n end"),
  SHORT_STRING("A string of 16 bytes, there and back", "return function(s) return s end"),
  LONG_STRING("A string of 64 KB, there and back", "return function(s) return s end"),
  RECORD(
      "Java reads a new table of 3 fields", "return function(n) return {x = n, y = 2, z = 3} end"),
  ARRAY_OUT(
      "Java reads a new table of 1,000 elements",
      "return function(n) local t = {} for i = 1, n do t[i] = i end return t end"),
  ARRAY_IN(
      "A Java array of 1,000 becomes a table, Lua sums it",
      "return function(t) local n = 0 for i = 1, #t do n = n + t[i] end return n end");

  static final int ELEMENTS = 1000;

  final String label;
  final String source;

  /** What Lua calls. */
  public static final class Calculator {
    Calculator() {}

    public int add(int a, int b) {
      return a + b;
    }
  }

  Crossing(String label, String source) {
    this.label = label;
    this.source = source;
  }

  static int[] numbers() {
    return IntStream.range(0, ELEMENTS).toArray();
  }

  String text() {
    return "0123456789abcdef".repeat(this == LONG_STRING ? 4096 : 1);
  }
}
