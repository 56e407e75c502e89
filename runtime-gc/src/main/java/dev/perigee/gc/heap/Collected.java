package dev.perigee.gc.heap;

/** What a poll did. */
public enum Collected {
  NOTHING,
  MINOR,
  MAJOR
}
