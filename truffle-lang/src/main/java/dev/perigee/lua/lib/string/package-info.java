/**
 * The {@code string} and {@code utf8} libraries. Nodes check arguments and raise errors; the work
 * is done by helpers over raw strings, which report a fault in their result, because only the
 * interpreter can tell where an error happened.
 */
@NullMarked
package dev.perigee.lua.lib.string;

import org.jspecify.annotations.NullMarked;
