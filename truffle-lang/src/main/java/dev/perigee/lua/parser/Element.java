package dev.perigee.lua.parser;

/**
 * A table element whose table and key have been evaluated.
 *
 * @param table the index of an upvalue if {@code inUpvalue}, and otherwise a register
 * @param key a register or a constant
 */
record Element(boolean inUpvalue, int table, int key) {}
