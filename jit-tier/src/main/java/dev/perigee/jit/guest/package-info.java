/**
 * The whole contract between a language and the JIT, beside {@code dev.perigee.gc.memory}: plain
 * Java for the interpreter, intrinsics for the partial evaluator.
 */
@NullMarked
package dev.perigee.jit.guest;

import org.jspecify.annotations.NullMarked;
