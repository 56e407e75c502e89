/**
 * Raw memory as both tiers see it: words, object headers, the context block and the fast paths of
 * allocation and stores. The JIT knows these methods as intrinsics or compiles them.
 */
@NullMarked
package dev.perigee.gc.memory;

import org.jspecify.annotations.NullMarked;
