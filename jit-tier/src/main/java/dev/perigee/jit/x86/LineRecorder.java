package dev.perigee.jit.x86;

import dev.perigee.jit.code.LineTable;
import dev.perigee.jit.ir.SourcePoint;
import dev.perigee.jit.machine.Instruction;
import dev.perigee.jit.x86.CodeBuffer.Label;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Notes where in a buffer the code of each guest instruction starts. */
final class LineRecorder {
  private final CodeBuffer buffer;
  private final List<Label> starts = new ArrayList<>();
  private final List<SourcePoint> points = new ArrayList<>();

  LineRecorder(CodeBuffer buffer) {
    this.buffer = buffer;
  }

  /** What follows is this instruction's. One that has no point, such as a spill, goes along. */
  void enter(Instruction instruction) {
    SourcePoint point = instruction.point;
    if (point != null && (points.isEmpty() || points.getLast() != point)) {
      starts.add(buffer.bind(new Label()));
      points.add(point);
    }
  }

  /** Once the buffer is laid out. The first range takes in the prologue. */
  LineTable table() {
    int[] offsets = new int[points.size()];
    SourcePoint[] kept = new SourcePoint[points.size()];
    int size = 0;
    for (int i = 0; i < offsets.length; i++) {
      int offset = i == 0 ? 0 : buffer.offsetOf(starts.get(i));
      if (size > 0 && offsets[size - 1] == offset) {
        size--;
      }
      offsets[size] = offset;
      kept[size++] = points.get(i);
    }
    return new LineTable(Arrays.copyOf(offsets, size), Arrays.copyOf(kept, size));
  }
}
