package dev.perigee.lua.inspect;

/** A line of a chunk, counted from 1. Its number is 0 if the chunk was stripped. */
record Line(Chunk chunk, int number) {
  String text() {
    return chunk.line(number);
  }

  @Override
  public String toString() {
    return chunk.name + ":" + (number > 0 ? number : "?");
  }
}
