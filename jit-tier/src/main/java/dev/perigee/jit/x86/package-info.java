/** The x86-64 back end for Linux: instruction selection, emission, stubs and the way in and out. */
@NullMarked
package dev.perigee.jit.x86;

import org.jspecify.annotations.NullMarked;
