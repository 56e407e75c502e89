/** The base and coroutine libraries, and the conversions and loading that other libraries share. */
@NullMarked
package dev.perigee.lua.lib.base;

import org.jspecify.annotations.NullMarked;
