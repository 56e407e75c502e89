/** Facts about a graph. An analysis changes nothing, and holds until the graph's edges change. */
@NullMarked
package dev.perigee.jit.analysis;

import org.jspecify.annotations.NullMarked;
