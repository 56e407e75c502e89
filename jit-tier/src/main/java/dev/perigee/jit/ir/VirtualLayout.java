package dev.perigee.jit.ir;

/** The size of a removed allocation, and the offset and width of each of its field values. */
public record VirtualLayout(int size, int[] offsets, Access.Width[] widths) {}
