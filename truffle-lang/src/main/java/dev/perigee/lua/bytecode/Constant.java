package dev.perigee.lua.bytecode;

/** A literal of a prototype. */
public sealed interface Constant {
  /** The longest string that is interned, and so can be a field name. */
  int MAX_SHORT_STRING = 40;

  /** {@code nil}. */
  record Nil() implements Constant {}

  /** {@code true} or {@code false}. */
  record Bool(boolean value) implements Constant {}

  /** An integer. */
  record Int(long value) implements Constant {}

  /** A float. */
  record Real(double value) implements Constant {}

  /** A string, one byte in each char. */
  record Text(String bytes) implements Constant {}
}
