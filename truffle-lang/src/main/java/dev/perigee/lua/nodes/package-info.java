/**
 * Lua's instructions. These nodes are the one statement of what each operation does: the
 * interpreter runs them, and the JIT partially evaluates their bytecode against their profiles.
 * Code after a {@code transferToInterpreter} is never compiled, and may be any Java.
 */
@NullMarked
package dev.perigee.lua.nodes;

import org.jspecify.annotations.NullMarked;
