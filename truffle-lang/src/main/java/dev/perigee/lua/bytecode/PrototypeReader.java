package dev.perigee.lua.bytecode;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decodes what {@link PrototypeWriter} wrote. Memory and recursion stay bounded on any input. */
final class PrototypeReader {
  /** Deeper than the parser lets functions nest. */
  private static final int MAX_DEPTH = 200;

  private final Opcode[] opcodes = Opcode.values();
  private final ByteBuffer in;
  private final String chunkName;

  /** How many more list elements and string bytes there can be; each takes at least a byte. */
  private int budget;

  PrototypeReader(ByteBuffer in, String chunkName) {
    this.in = in;
    this.chunkName = chunkName;
    budget = in.remaining();
  }

  Prototype read() {
    return function(name(), 0);
  }

  private Prototype function(@Nullable String source, int depth) {
    require(depth <= MAX_DEPTH);
    return new Prototype(
        source,
        integer(),
        integer(),
        integer(),
        integer() != 0,
        integer(),
        code(),
        differences(),
        constants(),
        fieldLists(),
        integer(),
        upvalues(),
        locals(),
        children(source, depth + 1));
  }

  private List<Instruction> code() {
    Instruction[] code = new Instruction[length(integer())];
    for (int pc = 0; pc < code.length; pc++) {
      int op = integer();
      require(op >= 0 && op < opcodes.length);
      code[pc] = new Instruction(opcodes[op], integer(), integer(), integer(), integer());
    }
    return List.of(code);
  }

  private List<Constant> constants() {
    Constant[] constants = new Constant[length(integer())];
    for (int i = 0; i < constants.length; i++) {
      constants[i] =
          switch (integer()) {
            case PrototypeWriter.NIL -> new Constant.Nil();
            case PrototypeWriter.BOOL -> new Constant.Bool(number() != 0);
            case PrototypeWriter.INT -> new Constant.Int(number());
            case PrototypeWriter.REAL -> new Constant.Real(Double.longBitsToDouble(number()));
            case PrototypeWriter.TEXT -> new Constant.Text(text(integer()));
            default -> throw corrupted();
          };
    }
    return List.of(constants);
  }

  private List<int[]> fieldLists() {
    int[][] lists = new int[length(integer())][];
    for (int i = 0; i < lists.length; i++) {
      lists[i] = differences();
    }
    return List.of(lists);
  }

  private List<Prototype.Upvalue> upvalues() {
    Prototype.Upvalue[] upvalues = new Prototype.Upvalue[length(integer())];
    for (int i = 0; i < upvalues.length; i++) {
      upvalues[i] = new Prototype.Upvalue(name(), integer(), integer());
    }
    return List.of(upvalues);
  }

  private List<Prototype.Local> locals() {
    Prototype.Local[] locals = new Prototype.Local[length(integer())];
    for (int i = 0; i < locals.length; i++) {
      locals[i] =
          new Prototype.Local(name(), integer(), integer(), integer(), integer(), integer());
    }
    return List.of(locals);
  }

  private List<Prototype> children(@Nullable String source, int depth) {
    Prototype[] children = new Prototype[length(integer())];
    for (int i = 0; i < children.length; i++) {
      children[i] = function(source, depth);
    }
    return List.of(children);
  }

  private int[] differences() {
    int[] values = new int[length(integer())];
    int value = 0;
    for (int i = 0; i < values.length; i++) {
      value += integer();
      values[i] = value;
    }
    return values;
  }

  private @Nullable String name() {
    int length = integer();
    return length < 0 ? null : text(length);
  }

  private String text(int length) {
    byte[] bytes = new byte[length(length)];
    in.get(bytes);
    return new String(bytes, StandardCharsets.ISO_8859_1);
  }

  private int length(int claimed) {
    require(claimed >= 0 && claimed <= budget);
    budget -= claimed;
    return claimed;
  }

  private int integer() {
    long value = number();
    require(value == (int) value);
    return (int) value;
  }

  private long number() {
    long bits = 0;
    for (int shift = 0; shift < Long.SIZE; shift += 7) {
      byte next = in.get();
      bits |= (next & 0x7fL) << shift;
      if (next >= 0) {
        return (bits >>> 1) ^ -(bits & 1);
      }
    }
    throw corrupted();
  }

  private void require(boolean condition) {
    if (!condition) {
      throw corrupted();
    }
  }

  private BadChunk corrupted() {
    return new BadChunk(chunkName, "corrupted chunk");
  }
}
