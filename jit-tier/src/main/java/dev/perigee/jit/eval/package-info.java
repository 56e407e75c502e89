/**
 * The partial evaluator. It runs the Java bytecode of a language's nodes with the nodes as
 * constants, and what it cannot decide becomes IR. The same machinery compiles runtime helpers.
 */
@NullMarked
package dev.perigee.jit.eval;

import org.jspecify.annotations.NullMarked;
