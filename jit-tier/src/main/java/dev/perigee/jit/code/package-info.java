/** Installed machine code, whatever the processor: its sites, maps and memory, and its exits. */
@NullMarked
package dev.perigee.jit.code;

import org.jspecify.annotations.NullMarked;
