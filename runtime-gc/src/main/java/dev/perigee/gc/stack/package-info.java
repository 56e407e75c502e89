/** Guest stacks: the frame layout that both tiers share, and the maps of compiled frames. */
@NullMarked
package dev.perigee.gc.stack;

import org.jspecify.annotations.NullMarked;
