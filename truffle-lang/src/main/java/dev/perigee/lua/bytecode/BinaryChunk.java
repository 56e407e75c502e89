package dev.perigee.lua.bytecode;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.zip.CRC32;

/**
 * The format of {@code string.dump}: PUC Lua's header, Perigee's mark and format version, the
 * length and checksum of the body, and the body.
 *
 * <p>The checksum catches damage, and the {@link Verifier} code that could harm the runtime.
 */
public final class BinaryChunk {
  /** What a binary chunk starts with, and source text cannot. */
  public static final int FIRST_BYTE = 0x1b;

  /** Must change whenever the encoding or the meaning of the bytecode does. */
  private static final char FORMAT_VERSION = 1;

  /** Some fixed bytes of the header, and what it means if they differ. */
  private record Field(String bytes, String mismatch) {}

  private static final List<Field> HEADER =
      List.of(
          new Field("\033Lua", "not a binary chunk"),
          new Field("\124", "version mismatch"),
          new Field("\0", "format mismatch"),
          new Field("\031\223\r\n\032\n", "corrupted chunk"),
          new Field("\4", "Instruction size mismatch"),
          new Field("\10", "lua_Integer size mismatch"),
          new Field("\10", "lua_Number size mismatch"),
          new Field(littleEndian(0x5678), "integer format mismatch"),
          new Field(littleEndian(Double.doubleToRawLongBits(370.5)), "float format mismatch"),
          new Field("Perigee", "format mismatch"),
          new Field(String.valueOf(FORMAT_VERSION), "version mismatch"));

  private BinaryChunk() {}

  /** Serializes {@code prototype}; {@code strip} leaves out its source name, lines and names. */
  public static byte[] write(Prototype prototype, boolean strip) {
    StringBuilder header = new StringBuilder();
    for (Field field : HEADER) {
      header.append(field.bytes);
    }
    byte[] body = PrototypeWriter.write(prototype, strip);
    return ByteBuffer.allocate(header.length() + 2 * Integer.BYTES + body.length)
        .put(header.toString().getBytes(StandardCharsets.ISO_8859_1))
        .putInt(body.length)
        .putInt(checksum(ByteBuffer.wrap(body)))
        .put(body)
        .array();
  }

  /**
   * The function that {@code chunk} starts with. Its upvalues still describe the function that
   * enclosed it, so the loader must give it fresh cells instead.
   *
   * @throws BadChunk if the chunk is truncated, damaged, invalid or of another format
   */
  public static Prototype read(byte[] chunk, String chunkName) {
    try {
      ByteBuffer body = body(ByteBuffer.wrap(chunk), chunkName);
      Prototype function = new PrototypeReader(body, chunkName).read();
      Verifier.verify(function);
      return function;
    } catch (Verifier.Violation e) {
      throw new BadChunk(chunkName, e.getMessage());
    } catch (BufferUnderflowException e) {
      throw new BadChunk(chunkName, "truncated chunk");
    }
  }

  private static ByteBuffer body(ByteBuffer in, String chunkName) {
    for (Field field : HEADER) {
      byte[] actual = new byte[field.bytes.length()];
      in.get(actual);
      if (!field.bytes.equals(new String(actual, StandardCharsets.ISO_8859_1))) {
        throw new BadChunk(chunkName, field.mismatch);
      }
    }
    int length = in.getInt();
    int checksum = in.getInt();
    if (Integer.compareUnsigned(length, in.remaining()) > 0) {
      throw new BufferUnderflowException();
    }
    ByteBuffer body = in.slice(in.position(), length);
    if (checksum(body.duplicate()) != checksum) {
      throw new BadChunk(chunkName, "corrupted chunk");
    }
    return body;
  }

  private static int checksum(ByteBuffer bytes) {
    CRC32 crc = new CRC32();
    crc.update(bytes);
    return (int) crc.getValue();
  }

  private static String littleEndian(long value) {
    byte[] bytes = ByteBuffer.allocate(Long.BYTES).putLong(Long.reverseBytes(value)).array();
    return new String(bytes, StandardCharsets.ISO_8859_1);
  }
}
