/**
 * What the compiler did, kept for tools that show it. Nothing here runs unless a context has a
 * {@link dev.perigee.jit.trace.JitObserver}.
 */
@NullMarked
package dev.perigee.jit.trace;

import org.jspecify.annotations.NullMarked;
