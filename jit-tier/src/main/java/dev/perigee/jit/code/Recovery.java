package dev.perigee.jit.code;

import dev.perigee.gc.memory.Allocation;
import dev.perigee.gc.memory.Memory;
import dev.perigee.gc.memory.Region;
import dev.perigee.gc.memory.Vm;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.ir.VirtualLayout;
import java.util.IdentityHashMap;
import java.util.Map;

/** Reads the interpreter's values out of one compiled frame. Allocation never collects. */
final class Recovery {
  private final Place place;
  private final long vm;
  private final long frame;
  private final Map<Source.Virtual, Long> rebuilt = new IdentityHashMap<>(2);

  Recovery(Place place, long vm, long frame) {
    this.place = place;
    this.vm = vm;
    this.frame = frame;
  }

  long[][] frames(FrameState innermost) {
    long[][] frames = new long[innermost.depth()][];
    int index = frames.length;
    for (FrameState state = innermost; state != null; state = state.outer()) {
      long[] words = new long[state.values().length];
      for (int i = 0; i < words.length; i++) {
        words[i] = read(state.values()[i]);
      }
      frames[--index] = words;
    }
    return frames;
  }

  /** A pattern switch would cost the first deoptimization the linking of its call site. */
  long read(Source source) {
    if (source instanceof Source.Value value) {
      int register = place.registerOf(value.number());
      return register >= 0
          ? Vm.get(vm, ExitArea.register(register))
          : Memory.loadLong(frame, place.code().homeOf(value.number()), Region.RAW);
    } else if (source instanceof Source.Constant constant) {
      return constant.bits();
    } else if (source instanceof Source.Slot slot) {
      return Vm.get(vm, slot.offset());
    } else if (source instanceof Source.BoxedInteger box) {
      return Word.ofInteger(vm, read(box.integer()));
    } else if (source instanceof Source.BoxedFloat box) {
      return read(box.bits()) + Word.FLOAT_OFFSET;
    }
    return rebuild((Source.Virtual) source);
  }

  private long rebuild(Source.Virtual virtual) {
    Long known = rebuilt.get(virtual);
    if (known != null) {
      return known;
    }
    VirtualLayout layout = virtual.layout();
    long object = Allocation.bump(vm, layout.size());
    Memory.fill(object, layout.size(), (byte) 0);
    rebuilt.put(virtual, object);
    for (int i = 0; i < layout.offsets().length; i++) {
      long bits = read(virtual.field(i));
      int offset = layout.offsets()[i];
      switch (layout.widths()[i].bytes()) {
        case Byte.BYTES -> Memory.storeByte(object, offset, bits, Region.RAW);
        case Integer.BYTES -> Memory.storeInt(object, offset, bits, Region.RAW);
        default -> Memory.storeLong(object, offset, bits, Region.RAW);
      }
    }
    return object;
  }
}
