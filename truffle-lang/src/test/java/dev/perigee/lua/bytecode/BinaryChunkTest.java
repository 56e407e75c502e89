package dev.perigee.lua.bytecode;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;

class BinaryChunkTest {
  private final Prototype main =
      Chunks.compile(
          """
          local a = {x = 1.5, y = 0x8000000000000000, [true] = '\\0\\255'}
          return function(b, ...) return a ~= nil and b end
          """);
  private final byte[] chunk = BinaryChunk.write(main, false);

  @Test
  void startsWithTheHeaderOfLua() {
    assertEquals(
        "1b4c7561540019930d0a1a0a04080878560000000000000000000000287740",
        HexFormat.of().formatHex(chunk, 0, 31));
  }

  @Test
  void readsWhatItWrote() {
    Prototype copy = BinaryChunk.read(chunk, "=b");
    assertEquals(Disassembler.list(main), Disassembler.list(copy));
    assertEquals(main.capturedCount(), copy.capturedCount());
  }

  @Test
  void strippingKeepsCodeAndScopes() {
    byte[] stripped = BinaryChunk.write(main, true);
    Prototype copy = BinaryChunk.read(stripped, "=b");
    Prototype.Local a = main.locals().getFirst();
    assertEquals(main.code(), copy.code());
    assertEquals(
        new Prototype.Local(null, 0, a.startPc(), a.endPc(), 0, a.cellPc()),
        copy.locals().getFirst());
    assertEquals(0, copy.lines().length);
    assertNull(copy.children().getFirst().source());
    assertNull(copy.upvalues().getFirst().name());
    assertArrayEquals(stripped, BinaryChunk.write(copy, false));
  }

  @Test
  void rejectsEveryTruncation() {
    for (int length = 1; length < chunk.length; length++) {
      assertEquals(
          "b: bad binary format (truncated chunk)", errorOf(Arrays.copyOf(chunk, length), "@b"));
    }
  }

  @Test
  void rejectsEveryChangedByte() {
    for (int i = 0; i < chunk.length; i++) {
      byte[] damaged = chunk.clone();
      damaged[i]++;
      assertThrows(BadChunk.class, () -> BinaryChunk.read(damaged, "=b"));
    }
  }

  @Test
  void saysWhatIsWrong() {
    chunk[chunk.length - 1]++;
    assertEquals("b: bad binary format (corrupted chunk)", errorOf(chunk, "b"));
    chunk[4]--;
    assertEquals("binary string: bad binary format (version mismatch)", errorOf(chunk, "\033Lua"));
  }

  @Test
  void doesNotTrustLengths() {
    ByteBuffer hugeName = ByteBuffer.wrap(HexFormat.of().parseHex("feffffff0f"));
    assertThrows(BadChunk.class, () -> new PrototypeReader(hugeName, "=b").read());
  }

  private static String errorOf(byte[] bytes, String name) {
    return assertThrows(BadChunk.class, () -> BinaryChunk.read(bytes, name)).getMessage();
  }
}
