package dev.perigee.gc.heap;

/** Everything outside the objects that refers to them. */
record Roots(HeapClient client, Slots slots, Peers peers, Finalizers finalizers) {}
