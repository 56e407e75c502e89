package dev.perigee.jit.machine;

import dev.perigee.jit.code.FrameState;
import org.jspecify.annotations.Nullable;

/**
 * An interpreter frame as the register allocator sees it.
 *
 * @param index small and unique in the function, to index side tables
 * @param variables what this frame alone, with its virtual objects, keeps alive
 */
public record State(int index, FrameState frame, int[] variables, @Nullable State outer) {}
