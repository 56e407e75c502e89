/**
 * Global register allocation over machine functions in SSA form, for any register file: liveness
 * with next-use distances, assignment, spill placement, frame slots and parallel moves.
 */
@NullMarked
package dev.perigee.jit.regalloc;

import org.jspecify.annotations.NullMarked;
