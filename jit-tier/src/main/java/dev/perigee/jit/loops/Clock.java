package dev.perigee.jit.loops;

import dev.perigee.jit.ir.Builder;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.scev.Algebra;
import dev.perigee.jit.scev.Materializer;
import dev.perigee.jit.scev.Scev;
import org.jspecify.annotations.Nullable;

/**
 * A phi from which the number of the current iteration can be recovered: a counter whose stride is
 * 1 or -1, or a pointer that every iteration accesses and that therefore never wraps.
 *
 * @param base for a pointer, the reference that {@code start} is an offset from
 */
record Clock(Node phi, @Nullable Node base, Scev start, long stride) {
  Scev iteration(Builder at) {
    Node position = base == null ? phi : at.pure(Op.SUBTRACT, phi, base);
    Scev travelled = Algebra.subtract(Algebra.leaf(position), start);
    Node distance = Materializer.emit(at, Algebra.multiply(travelled, Long.signum(stride)));
    long size = Math.abs(stride);
    return Algebra.leaf(
        Long.bitCount(size) == 1
            ? at.pure(
                Op.SHIFT_RIGHT, distance, at.graph().constant(Long.numberOfTrailingZeros(size)))
            : at.pure(Op.DIVIDE, distance, at.graph().constant(size)));
  }
}
