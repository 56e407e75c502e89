package dev.perigee.jit.code;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One installed graph. */
public interface MachineCode {
  /** That of its graph. */
  String name();

  LineTable lines();

  /** The calls and polls, at which the collector may move objects. */
  List<Site> safepoints();

  long entry();

  /** Bytes of code. */
  int size();

  /** Bytes of guest stack from the frame's start to a callee's frame. */
  int frameSize();

  /** Whatever its user attached. */
  @Nullable Object owner();

  void setOwner(Object owner);

  /** Frees the memory for reuse. No frame may still be in it. */
  void release();
}
