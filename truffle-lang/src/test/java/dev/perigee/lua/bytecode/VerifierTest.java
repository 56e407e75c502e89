package dev.perigee.lua.bytecode;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.perigee.lua.parser.Parser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VerifierTest {
  @Test
  void acceptsWhatTheParserMakes() throws IOException {
    try (Stream<Path> files = Files.walk(Path.of("src/test/resources/scripts"))) {
      for (Path file : files.filter(name -> name.toString().endsWith(".lua")).toList()) {
        Prototype main = Parser.parse(Files.readAllBytes(file), "=t");
        assertEquals(main.code(), BinaryChunk.read(BinaryChunk.write(main, true), "=b").code());
      }
    }
  }

  /** Puts another instruction in place of the last one that has some opcode. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          local a = 1                            | MOVE     | MOVE 99 -1 0 0    | operand
          local a = 1                            | MOVE     | MOVE 0 -9 0 0     | operand
          local a = 1                            | MOVE     | JUMP 0 0 0 0      | operand
          local a = 1                            | MOVE     | JUMP 0 0 0 3      | operand
          local a = 1                            | MOVE     | ENTER 0 0 0 0     | entry
          local a = 1                            | RETURN   | MOVE 0 -1 0 0     | end of code
          local a = 1                            | MOVE     | JUMP 0 0 0 2      | use of an unset register
          local a = ... and 1; return a          | VARARG   | VARARG 0 0 -1 0   | open values
          local a; return ...                    | VARARG   | LOAD_NIL 0 1 0 0  | open values
          local a = 1; return ...                | MOVE     | JUMP 0 0 0 3      | open values
          local a; return function() a = 1 end   | NEW_CELL | LOAD_NIL 0 1 0 0  | kind of register
          local a; g = function() a = 1 end; g = a | GET_CELL | MOVE 1 0 0 0    | kind of register
          local a <close> = nil; return ...      | UNPACK   | UNPACK 0 0 0 0    | kind of register
          for k in next, {} do end               | CLOSE    | TEST 4 0 0 1      | use of an unset register
          """)
  void rejectsAChangedInstruction(String source, Opcode old, String replacement, String subject) {
    Prototype main = Chunks.compile(source);
    String[] words = replacement.split(" ");
    int[] operands = Stream.of(words).skip(1).mapToInt(Integer::parseInt).toArray();
    List<Instruction> code = new ArrayList<>(main.code());
    code.set(
        Chunks.last(main, old),
        new Instruction(
            Opcode.valueOf(words[0]), operands[0], operands[1], operands[2], operands[3]));
    assertRejected(subject, with(main, code, main.constants(), main.locals()));
  }

  @Test
  void rejectsAReadOfARegisterThatATemplateSkips() {
    Prototype main = Chunks.compile("return {" + "1,".repeat(40) + "}");
    List<Instruction> code = new ArrayList<>(main.code());
    code.set(Chunks.last(main, Opcode.SET_LIST) + 1, new Instruction(Opcode.RETURN, 0, 2, 0, 0));
    assertRejected("use of an unset register", with(main, code, main.constants(), main.locals()));
  }

  @Test
  void rejectsANanConstant() {
    Prototype main = Chunks.compile("return 1.5");
    List<Constant> constants = List.of(new Constant.Real(Double.longBitsToDouble(-8)));
    assertRejected("constant", with(main, main.code(), constants, main.locals()));
  }

  @Test
  void rejectsAScopeBeyondTheCode() {
    Prototype main = Chunks.compile("local a");
    List<Prototype.Local> locals = List.of(new Prototype.Local("a", 0, 2, 9, -1, -1));
    assertRejected("scope", with(main, main.code(), main.constants(), locals));
  }

  private static void assertRejected(String subject, Prototype function) {
    byte[] chunk = BinaryChunk.write(function, false);
    assertEquals(
        "b: bad binary format (invalid " + subject + ")",
        assertThrows(BadChunk.class, () -> BinaryChunk.read(chunk, "=b")).getMessage());
  }

  private static Prototype with(
      Prototype old,
      List<Instruction> code,
      List<Constant> constants,
      List<Prototype.Local> locals) {
    return new Prototype(
        old.source(),
        old.firstLine(),
        old.lastLine(),
        old.parameterCount(),
        old.vararg(),
        old.registerCount(),
        code,
        old.lines(),
        constants,
        old.fieldLists(),
        old.capturedCount(),
        old.upvalues(),
        locals,
        old.children());
  }
}
