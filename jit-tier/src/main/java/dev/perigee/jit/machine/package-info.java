/**
 * The processor-independent middle of the back end: SSA becomes machine trees, which rewriters
 * simplify and a target turns into instructions over numbered values; blocks get their order.
 */
@NullMarked
package dev.perigee.jit.machine;

import org.jspecify.annotations.NullMarked;
