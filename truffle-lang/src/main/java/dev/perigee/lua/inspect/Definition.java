package dev.perigee.lua.inspect;

import org.jspecify.annotations.Nullable;

/**
 * A function as users know it.
 *
 * @param line null for a library function
 */
record Definition(String name, @Nullable Line line) {
  @Override
  public String toString() {
    return line == null ? name : name + " (" + line + ")";
  }
}
