/** A running Lua: the context, its functions and coroutines, and the dispatch loop. */
@NullMarked
package dev.perigee.lua.runtime;

import org.jspecify.annotations.NullMarked;
