/**
 * Moves a context between its tiers: decides what to compile, installs and drops code, and walks,
 * scans and deoptimizes stacks on which interpreted and compiled frames mix.
 */
@NullMarked
package dev.perigee.jit.tier;

import org.jspecify.annotations.NullMarked;
