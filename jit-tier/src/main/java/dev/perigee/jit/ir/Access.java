package dev.perigee.jit.ir;

import dev.perigee.gc.memory.Region;

/** What a load or a store touches. */
public record Access(Width width, Region region) {
  /** The size and meaning of a piece of memory. Narrow loads zero-extend. */
  public enum Width {
    U8(1, Type.INT),
    U32(4, Type.INT),
    I64(8, Type.INT),
    F64(8, Type.FLOAT),
    VALUE(8, Type.VALUE),
    /** The size is that of the widest. */
    VECTOR(64, Type.VECTOR);

    private final int bytes;
    private final Type type;

    Width(int bytes, Type type) {
      this.bytes = bytes;
      this.type = type;
    }

    public int bytes() {
      return bytes;
    }

    public Type type() {
      return type;
    }
  }
}
