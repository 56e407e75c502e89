/**
 * The table library. Nodes check the arguments and work directly on arrays; where a metamethod may
 * take part, a routine written in Lua does the element accesses.
 */
@NullMarked
package dev.perigee.lua.lib.table;

import org.jspecify.annotations.NullMarked;
