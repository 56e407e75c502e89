package dev.perigee.lua.runtime;

/**
 * A Lua function that builtins use for part of their work, so that it has the language's semantics
 * and compiles. Lua never sees its frames.
 *
 * @param source a function expression that uses no globals
 */
public record Routine(String name, String source) {}
