/**
 * The generational moving heap: a copying young space, a compacted old space and unmoved large
 * objects. It knows objects only by their headers, and the language only as a {@link HeapClient}.
 */
@NullMarked
package dev.perigee.gc.heap;

import org.jspecify.annotations.NullMarked;
