/**
 * What library functions are made of, and those that are part of the language's control flow. A
 * builtin is a {@link dev.perigee.lua.builtins.BuiltinNode}, which compiles and inlines; internal
 * Lua code, if it calls back in a loop; or a {@link dev.perigee.lua.builtins.JavaBuiltin}.
 */
@NullMarked
package dev.perigee.lua.builtins;

import org.jspecify.annotations.NullMarked;
