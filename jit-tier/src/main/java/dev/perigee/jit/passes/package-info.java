/** The optimizer: the table of passes, and the passes that are not about loops. */
@NullMarked
package dev.perigee.jit.passes;

import org.jspecify.annotations.NullMarked;
