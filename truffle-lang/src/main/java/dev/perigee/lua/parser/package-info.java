/**
 * Turns Lua source into bytecode; {@link dev.perigee.lua.parser.Parser} is the entry.
 *
 * <p>Each function is parsed to a tree with its names resolved, and compiled as soon as its end is
 * seen, because only then is it known which locals are captured. Uses the bytecode and number
 * packages. Everything here runs cold at start-up, so it avoids lambdas, pattern switches and
 * record equality, whose first use is slow.
 */
@NullMarked
package dev.perigee.lua.parser;

import org.jspecify.annotations.NullMarked;
