/**
 * The register bytecode: its definition, the analyses that the interpreter, the collector and the
 * debug library need, its listing and its binary form. Everything here is independent of any
 * context, and uses only the number package.
 */
@NullMarked
package dev.perigee.lua.bytecode;

import org.jspecify.annotations.NullMarked;
