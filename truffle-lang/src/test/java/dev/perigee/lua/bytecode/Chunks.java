package dev.perigee.lua.bytecode;

import dev.perigee.lua.parser.Parser;
import java.nio.charset.StandardCharsets;

/** Compiles test programs and finds instructions in them. */
public final class Chunks {
  private Chunks() {}

  /** Compiles {@code source}, one byte in each char, under the name "t". */
  public static Prototype compile(String source) {
    return Parser.parse(source.getBytes(StandardCharsets.ISO_8859_1), "=t");
  }

  /** The position of the last instruction with opcode {@code op}. */
  public static int last(Prototype prototype, Opcode op) {
    for (int pc = prototype.code().size() - 1; pc >= 0; pc--) {
      if (prototype.code().get(pc).op() == op) {
        return pc;
      }
    }
    throw new AssertionError("no " + op + " in\n" + Disassembler.list(prototype));
  }
}
