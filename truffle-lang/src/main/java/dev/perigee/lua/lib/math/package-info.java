/** The math library. Every function is a node that compiles into its caller. */
@NullMarked
package dev.perigee.lua.lib.math;

import org.jspecify.annotations.NullMarked;
