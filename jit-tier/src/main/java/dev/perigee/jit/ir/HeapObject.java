package dev.perigee.jit.ir;

/**
 * What the compiler may know of an object in the moving heap. One object has one slot, so different
 * slots hold different objects.
 *
 * @param slot the offset from the context block of the slot that holds it
 * @param kind the kind in its header
 * @param descriptor its descriptor when it was captured; true of loads from immutable regions only
 */
public record HeapObject(int slot, int kind, int descriptor) {}
