/**
 * Shows users what their program and the JIT did: the sampling profiler and the page of {@code
 * --explain}. {@link dev.perigee.lua.inspect.Inspector} is the way in. Strings hold one byte in
 * each char until {@code Html} writes them.
 */
@NullMarked
package dev.perigee.lua.inspect;

import org.jspecify.annotations.NullMarked;
