/**
 * The entry point of {@code lang.jar}: gets from whichever Java the user started to the command
 * line interface on a JDK 25.
 *
 * <p>This package is compiled for Java 8, so it uses no newer API and nothing else of Perigee.
 */
@NullMarked
package dev.perigee.lua.boot;

import org.jspecify.annotations.NullMarked;
