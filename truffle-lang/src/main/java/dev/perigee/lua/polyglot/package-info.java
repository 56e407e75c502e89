/** Lua as a language of the polyglot API, for Java applications that embed it. */
@NullMarked
package dev.perigee.lua.polyglot;

import org.jspecify.annotations.NullMarked;
