/** Opens the standard libraries, each of which has a package below this one. */
@NullMarked
package dev.perigee.lua.lib;

import org.jspecify.annotations.NullMarked;
