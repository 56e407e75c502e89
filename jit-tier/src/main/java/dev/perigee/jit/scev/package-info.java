/**
 * Scalar evolution: closed forms of the integers in a loop, trip counts, and proofs about both. It
 * changes a graph only when asked to materialize a form.
 */
@NullMarked
package dev.perigee.jit.scev;

import org.jspecify.annotations.NullMarked;
