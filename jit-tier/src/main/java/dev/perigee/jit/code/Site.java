package dev.perigee.jit.code;

import dev.perigee.gc.stack.SafepointMap;
import dev.perigee.jit.ir.Reason;
import java.util.List;

/** A place in a guest function where its frame can be seen from Java. */
public interface Site {
  MachineCode code();

  /** Where the code goes on, in bytes from its entry. */
  int offset();

  /** Only for a call or a poll. */
  SafepointMap map();

  /** Only for a guard or a deoptimization. */
  Reason reason();

  /** The payloads of the site's states, outermost first. */
  List<Object> positions();

  /** The slots of the heap constants in its states, which the map does not list. */
  int[] constantSlots();

  /** Whether a value of a state, counted from the outermost, is an object that was never built. */
  boolean isVirtual(int stateIndex, int valueIndex);

  /**
   * The values of each state, outermost first. Boxes numbers and rebuilds virtual objects, anew at
   * each call. At a guard it reads registers that the exit saved in the context block.
   */
  long[][] recover(long vm, long frame);

  /** One of those values. */
  long recover(long vm, long frame, int stateIndex, int valueIndex);
}
