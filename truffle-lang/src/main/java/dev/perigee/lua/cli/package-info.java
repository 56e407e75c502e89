/** The command line, which behaves as {@code lua} does, and its prompt. */
@NullMarked
package dev.perigee.lua.cli;

import org.jspecify.annotations.NullMarked;
