package dev.perigee.jit.code;

import dev.perigee.gc.stack.SafepointMap;
import dev.perigee.jit.ir.Reason;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A site. Each value has one frame slot for its whole life, so all that a site adds to its shared
 * state is which values are in registers instead.
 */
public final class Place implements Site {
  private final int offset;
  private final @Nullable FrameState state;
  private final int[] inRegisters;
  private final @Nullable SafepointMap map;
  private final @Nullable Reason reason;
  private @Nullable InstalledCode code;
  private @Nullable List<Object> positions;
  private int @Nullable [] constantSlots;

  /**
   * Describes the place where code goes on, {@code offset} bytes after its entry.
   *
   * @param inRegisters results of {@link #inRegister}
   */
  public Place(
      int offset,
      @Nullable FrameState state,
      int[] inRegisters,
      @Nullable SafepointMap map,
      @Nullable Reason reason) {
    this.offset = offset;
    this.state = state;
    this.inRegisters = inRegisters;
    this.map = map;
    this.reason = reason;
  }

  /** Says in one number that a value is in a register. */
  public static int inRegister(int value, int register) {
    return value * ExitArea.MAX_REGISTERS + register;
  }

  @Override
  public int offset() {
    return offset;
  }

  /** The address at which the code goes on. */
  public long address() {
    return code().entry() + offset;
  }

  @Override
  public InstalledCode code() {
    return Objects.requireNonNull(code);
  }

  @Override
  public SafepointMap map() {
    return Objects.requireNonNull(map, "not a safepoint");
  }

  @Override
  public Reason reason() {
    return Objects.requireNonNull(reason, "not a deoptimization");
  }

  @Override
  public List<Object> positions() {
    if (positions == null) {
      Object[] all = new Object[state == null ? 0 : state.depth()];
      int index = all.length;
      for (FrameState frame = state; frame != null; frame = frame.outer()) {
        all[--index] = frame.position();
      }
      positions = Arrays.asList(all);
    }
    return positions;
  }

  @Override
  public int[] constantSlots() {
    if (constantSlots == null) {
      constantSlots = state == null ? new int[0] : state.constantSlots();
    }
    return constantSlots;
  }

  @Override
  public boolean isVirtual(int stateIndex, int valueIndex) {
    return source(stateIndex, valueIndex) instanceof Source.Virtual;
  }

  private Source source(int stateIndex, int valueIndex) {
    FrameState frame = Objects.requireNonNull(state);
    for (int index = frame.depth() - 1; index > stateIndex; index--) {
      frame = Objects.requireNonNull(frame.outer());
    }
    return frame.values()[valueIndex];
  }

  @Override
  public long recover(long vm, long frame, int stateIndex, int valueIndex) {
    return new Recovery(this, vm, frame).read(source(stateIndex, valueIndex));
  }

  @Override
  public long[][] recover(long vm, long frame) {
    return state == null ? new long[0][] : new Recovery(this, vm, frame).frames(state);
  }

  /** For listings. */
  @Override
  public String toString() {
    StringBuilder text = new StringBuilder(positions().toString());
    if (reason != null) {
      text.append(' ').append(reason.text());
    }
    if (map != null) {
      text.append(" values ").append(Arrays.toString(map.values()));
      if (map.derived().length > 0) {
        text.append(" derived ").append(Arrays.toString(map.derived()));
      }
    }
    return text.toString();
  }

  boolean isSafepoint() {
    return map != null;
  }

  void attach(InstalledCode owner) {
    code = owner;
  }

  /** Negative if the value is in its frame slot. */
  int registerOf(int value) {
    return registerOf(value, inRegisters);
  }

  /** The register that results of {@link #inRegister} give a value; negative if none. */
  public static int registerOf(int value, int[] inRegisters) {
    for (int entry : inRegisters) {
      if (entry / ExitArea.MAX_REGISTERS == value) {
        return entry % ExitArea.MAX_REGISTERS;
      }
    }
    return -1;
  }
}
