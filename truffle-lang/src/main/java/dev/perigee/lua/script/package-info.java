/** The JSR-223 engine named {@code lua}. It runs Lua only through the polyglot API. */
@NullMarked
package dev.perigee.lua.script;

import org.jspecify.annotations.NullMarked;
