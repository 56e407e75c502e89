/** Jazzer targets: whatever bytes a script gives to a parser, only a Lua error may come of it. */
@NullMarked
package dev.perigee.lua.inputs;

import org.jspecify.annotations.NullMarked;
