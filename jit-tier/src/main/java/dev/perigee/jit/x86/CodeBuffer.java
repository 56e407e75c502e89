package dev.perigee.jit.x86;

import com.github.icedland.iced.x86.CodeWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Encoded instructions, and between them the things whose bytes depend on the layout: jumps,
 * padding and relative displacements. Jumps start short and grow until all of them reach. The
 * constants that are not shared follow the code.
 */
final class CodeBuffer implements CodeWriter {
  /** A place in the buffer, or a fixed address. */
  static final class Label {
    private int position = -1;
    private int gapsBefore;
    private long address;

    static Label at(long address) {
      Label label = new Label();
      label.address = address;
      return label;
    }
  }

  private enum Kind {
    JUMP,
    PADDING,
    /** Takes no room of its own: it completes the instruction that ends where it stands. */
    DISPLACEMENT
  }

  private static final class Gap {
    final Kind kind;
    final int position;
    final Label target;

    /** A jump's condition or -1, an alignment, or the bytes that follow a displacement. */
    final int detail;

    int size;

    /** The total size of the gaps up to and including this one. */
    int shift;

    Gap(Kind kind, int position, Label target, int detail) {
      this.kind = kind;
      this.position = position;
      this.target = target;
      this.detail = detail;
    }
  }

  private static final int SHORT_JUMP = 2;

  /** The recommended no-operations of one to eight bytes, least significant byte first. */
  private static final long[] NOPS = {
    0x90, 0x9066, 0x1F0F, 0x401F0F, 0x441F0F, 0x441F0F66, 0x801F0F, 0x841F0F
  };

  private final Map<Long, Label> sharedPool;
  private final Map<Long, Label> pool = new LinkedHashMap<>();
  private final Map<List<Long>, Label> vectorPool = new LinkedHashMap<>();
  private final List<Gap> gaps = new ArrayList<>();
  private final Label poolStart = new Label();
  private byte[] bytes = new byte[1024];
  private int length;

  CodeBuffer(Map<Long, Label> sharedPool) {
    this.sharedPool = sharedPool;
  }

  @Override
  public void writeByte(byte value) {
    if (length == bytes.length) {
      bytes = Arrays.copyOf(bytes, 2 * length);
    }
    bytes[length++] = value;
  }

  void writeLong(long value) {
    for (int i = 0; i < Long.BYTES; i++) {
      writeByte((byte) (value >> i * Byte.SIZE));
    }
  }

  Label bind(Label label) {
    label.position = length;
    label.gapsBefore = gaps.size();
    return label;
  }

  void jump(@Nullable Condition condition, Label target) {
    Gap jump = new Gap(Kind.JUMP, length, target, condition == null ? -1 : condition.ordinal());
    jump.size = target.address == 0 ? SHORT_JUMP : longSize(jump);
    gaps.add(jump);
  }

  void align(int alignment) {
    gaps.add(new Gap(Kind.PADDING, length, poolStart, alignment));
  }

  /** Points the 32-bit displacement of the latest instruction at a label. */
  void pointAt(Label target, int bytesAfter) {
    gaps.add(new Gap(Kind.DISPLACEMENT, length, target, bytesAfter));
  }

  Label pooled(long bits) {
    Label label = sharedPool.get(bits);
    if (label == null) {
      label = pool.get(bits);
    }
    if (label == null) {
      label = new Label();
      pool.put(bits, label);
    }
    return label;
  }

  Label pooled(long[] lanes) {
    List<Long> bits = new ArrayList<>();
    for (long lane : lanes) {
      bits.add(lane);
    }
    vectorPool.putIfAbsent(bits, new Label());
    return vectorPool.get(bits);
  }

  /** Ends the code and gives its size with the pool. */
  int layOut() {
    bind(poolStart);
    for (Map.Entry<List<Long>, Label> vector : vectorPool.entrySet()) {
      align(vector.getKey().size() * Long.BYTES);
      bind(vector.getValue());
      for (long lane : vector.getKey()) {
        writeLong(lane);
      }
    }
    align(Long.BYTES);
    for (Map.Entry<Long, Label> constant : pool.entrySet()) {
      bind(constant.getValue());
      writeLong(constant.getKey());
    }
    do {
      place();
    } while (growJumps());
    return length + gaps.getLast().shift;
  }

  /** Once laid out. */
  int offsetOf(Label label) {
    if (label.position < 0) {
      throw new IllegalStateException("a label was never bound");
    }
    return label.position + (label.gapsBefore == 0 ? 0 : gaps.get(label.gapsBefore - 1).shift);
  }

  int sizeWithoutPool() {
    return offsetOf(poolStart);
  }

  /** The bytes that are to stand at an aligned address. */
  byte[] link(long start) {
    byte[] image = new byte[length + gaps.getLast().shift];
    int copied = 0;
    for (Gap gap : gaps) {
      int end = gap.position + gap.shift;
      int at = end - gap.size;
      System.arraycopy(bytes, copied, image, at - (gap.position - copied), gap.position - copied);
      copied = gap.position;
      Label target = gap.target;
      long distance = (target.address == 0 ? offsetOf(target) : target.address - start) - end;
      switch (gap.kind) {
        case JUMP -> putJump(image, at, gap, distance);
        case PADDING -> putPadding(image, at, end);
        case DISPLACEMENT -> put(image, end - gap.detail - Integer.BYTES, distance, Integer.BYTES);
      }
    }
    System.arraycopy(bytes, copied, image, image.length - (length - copied), length - copied);
    return image;
  }

  private void place() {
    int shift = 0;
    for (Gap gap : gaps) {
      if (gap.kind == Kind.PADDING) {
        gap.size = -(gap.position + shift) & gap.detail - 1;
      }
      shift += gap.size;
      gap.shift = shift;
    }
  }

  private boolean growJumps() {
    boolean grown = false;
    for (Gap gap : gaps) {
      if (gap.kind == Kind.JUMP && gap.size == SHORT_JUMP) {
        int distance = offsetOf(gap.target) - (gap.position + gap.shift);
        if (distance != (byte) distance) {
          gap.size = longSize(gap);
          grown = true;
        }
      }
    }
    return grown;
  }

  private static int longSize(Gap jump) {
    return jump.detail < 0 ? 5 : 6;
  }

  private static void putJump(byte[] image, int at, Gap jump, long distance) {
    int condition = jump.detail;
    if (jump.size == SHORT_JUMP) {
      put(image, at, (condition < 0 ? 0xEB : 0x70 + condition) | distance << 8, jump.size);
    } else if (condition < 0) {
      put(image, at, 0xE9 | distance << 8, jump.size);
    } else {
      put(image, at, 0x0F | 0x80 + condition << 8 | distance << 16, jump.size);
    }
  }

  private static void putPadding(byte[] image, int start, int end) {
    for (int at = start; at < end; at += NOPS.length) {
      int size = Math.min(NOPS.length, end - at);
      put(image, at, NOPS[size - 1], size);
    }
  }

  private static void put(byte[] image, int at, long value, int size) {
    for (int i = 0; i < size; i++) {
      image[at + i] = (byte) (value >> i * Byte.SIZE);
    }
  }
}
