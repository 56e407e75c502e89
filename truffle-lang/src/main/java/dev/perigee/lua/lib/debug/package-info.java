/**
 * The debug library. It shows and changes only what the source names: never a cell, a list of
 * varargs or a register that the collector does not scan.
 */
@NullMarked
package dev.perigee.lua.lib.debug;

import org.jspecify.annotations.NullMarked;
