package dev.perigee.lua.bytecode;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * Encodes the body of a binary chunk: the source name once, then the components of each prototype
 * in order. Numbers take seven bits a byte, with the sign lowest; lists and strings follow their
 * length, which is -1 for a missing string.
 */
final class PrototypeWriter {
  static final int NIL = 0;
  static final int BOOL = 1;
  static final int INT = 2;
  static final int REAL = 3;
  static final int TEXT = 4;

  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final boolean strip;

  private PrototypeWriter(boolean strip) {
    this.strip = strip;
  }

  static byte[] write(Prototype prototype, boolean strip) {
    PrototypeWriter writer = new PrototypeWriter(strip);
    writer.name(prototype.source());
    writer.function(prototype);
    return writer.out.toByteArray();
  }

  private void function(Prototype prototype) {
    numbers(prototype.firstLine(), prototype.lastLine(), prototype.parameterCount());
    numbers(prototype.vararg() ? 1 : 0, prototype.registerCount());
    number(prototype.code().size());
    for (Instruction instruction : prototype.code()) {
      number(instruction.op().ordinal());
      numbers(instruction.a(), instruction.b(), instruction.c(), instruction.d());
    }
    differences(strip ? new int[0] : prototype.lines());
    number(prototype.constants().size());
    for (Constant constant : prototype.constants()) {
      constant(constant);
    }
    number(prototype.fieldLists().size());
    for (int[] keys : prototype.fieldLists()) {
      differences(keys);
    }
    number(prototype.capturedCount());
    variables(prototype);
    number(prototype.children().size());
    for (Prototype child : prototype.children()) {
      function(child);
    }
  }

  private void variables(Prototype prototype) {
    number(prototype.upvalues().size());
    for (Prototype.Upvalue upvalue : prototype.upvalues()) {
      name(upvalue.name());
      numbers(upvalue.register(), upvalue.index());
    }
    number(prototype.locals().size());
    for (Prototype.Local local : prototype.locals()) {
      name(local.name());
      numbers(local.register(), local.startPc(), local.endPc(), local.captured(), local.cellPc());
    }
  }

  private void constant(Constant constant) {
    switch (constant) {
      case Constant.Nil() -> number(NIL);
      case Constant.Bool(boolean value) -> numbers(BOOL, value ? 1 : 0);
      case Constant.Int(long value) -> numbers(INT, value);
      case Constant.Real(double value) -> numbers(REAL, Double.doubleToRawLongBits(value));
      case Constant.Text(String bytes) -> {
        number(TEXT);
        text(bytes);
      }
    }
  }

  private void differences(int[] values) {
    number(values.length);
    int previous = 0;
    for (int value : values) {
      number(value - previous);
      previous = value;
    }
  }

  private void name(@Nullable String name) {
    if (strip || name == null) {
      number(-1);
    } else {
      text(name);
    }
  }

  private void text(String bytes) {
    number(bytes.length());
    out.writeBytes(bytes.getBytes(StandardCharsets.ISO_8859_1));
  }

  private void numbers(long... values) {
    for (long value : values) {
      number(value);
    }
  }

  private void number(long value) {
    long rest = (value << 1) ^ (value >> (Long.SIZE - 1));
    for (; rest >>> 7 != 0; rest >>>= 7) {
      out.write((int) rest | 0x80);
    }
    out.write((int) rest);
  }
}
