/**
 * Lua's numbers on Java primitives: arithmetic, elementary functions, numerals and C's float
 * formats. The parser, both tiers and the libraries share these definitions. Of the project it uses
 * only raw memory and the annotations for helpers.
 */
@NullMarked
package dev.perigee.lua.number;

import org.jspecify.annotations.NullMarked;
