/**
 * What lies outside a Lua state: streams, files, the environment, processes and clocks. The
 * libraries reach these only through a {@link dev.perigee.lua.host.Host}. Names and values are byte
 * strings, one byte in each char.
 */
@NullMarked
package dev.perigee.lua.host;

import org.jspecify.annotations.NullMarked;
