/**
 * Lua's objects in the moving heap, with their raw operations. These are static methods over words:
 * HotSpot runs them for the interpreter and Perigee compiles them for compiled code. None of them
 * collects or runs Lua, so words held in Java locals stay good across them.
 */
@NullMarked
package dev.perigee.lua.heap;

import org.jspecify.annotations.NullMarked;
