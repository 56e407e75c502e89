/** The {@code io} library over buffered streams, and the functions that talk to the console. */
@NullMarked
package dev.perigee.lua.lib.io;

import org.jspecify.annotations.NullMarked;
