/** The {@code os} library. Dates follow the proleptic Gregorian calendar and the C locale. */
@NullMarked
package dev.perigee.lua.lib.os;

import org.jspecify.annotations.NullMarked;
