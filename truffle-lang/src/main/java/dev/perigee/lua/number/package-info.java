/**
 * Lua's numbers on Java primitives: arithmetic, numerals and C's float formats. The parser, both
 * tiers and the libraries share these definitions. Uses no other package of the project.
 */
@NullMarked
package dev.perigee.lua.number;

import org.jspecify.annotations.NullMarked;
