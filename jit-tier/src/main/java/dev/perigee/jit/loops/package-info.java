/**
 * The loop passes, and the analysis of bases that lets their pointers live across safepoints. The
 * table of passes calls this package, never the reverse.
 */
@NullMarked
package dev.perigee.jit.loops;

import org.jspecify.annotations.NullMarked;
