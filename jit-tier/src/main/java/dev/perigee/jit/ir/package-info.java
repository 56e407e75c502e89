/** The SSA intermediate representation: graphs, a folding builder, a text form and a verifier. */
@NullMarked
package dev.perigee.jit.ir;

import org.jspecify.annotations.NullMarked;
