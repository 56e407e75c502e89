/** Code from files: {@code require}, {@code package}, {@code loadfile} and {@code dofile}. */
@NullMarked
package dev.perigee.lua.lib.load;

import org.jspecify.annotations.NullMarked;
