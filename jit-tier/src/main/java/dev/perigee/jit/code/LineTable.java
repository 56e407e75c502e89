package dev.perigee.jit.code;

import dev.perigee.jit.ir.SourcePoint;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Maps machine code to source. A range ends where the next starts; the last has no end. */
public final class LineTable {
  private final int[] starts;
  private final SourcePoint[] points;

  /** Takes the offset of each range from the entry, in ascending order. */
  public LineTable(int[] starts, SourcePoint[] points) {
    this.starts = starts;
    this.points = points;
  }

  /** A helper has no ranges. */
  public int size() {
    return starts.length;
  }

  public int start(int range) {
    return starts[range];
  }

  public SourcePoint point(int range) {
    return points[range];
  }

  public @Nullable SourcePoint at(int offset) {
    int found = Arrays.binarySearch(starts, offset);
    int range = found >= 0 ? found : -found - 2;
    return range < 0 ? null : points[range];
  }
}
