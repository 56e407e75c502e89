/**
 * Differential fuzzing: generated Lua programs must give the same results in the interpreter, in
 * compiled code under every kind of stress, and in the reference implementation.
 */
@NullMarked
package dev.perigee.lua.fuzz;

import org.jspecify.annotations.NullMarked;
