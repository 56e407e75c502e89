package dev.perigee.jit.ir;

import java.util.ArrayList;
import java.util.List;

/** How a run of {@link IrInterpreter} ended. Floats are given as their bits. */
public sealed interface Outcome {
  /** The outcome and the objects that it reaches, in a form that two runs can compare. */
  String describe(ModelHeap heap);

  /** A guest function's results, without their count, or a helper's result if it has one. */
  record Returned(List<Long> values) implements Outcome {
    @Override
    public String describe(ModelHeap heap) {
      return "returned " + heap.describe(values);
    }
  }

  /** The frames come outermost first, with numbers boxed and virtual objects rebuilt. */
  record Deoptimized(Reason reason, List<Frame> frames) implements Outcome {
    @Override
    public String describe(ModelHeap heap) {
      return "deoptimized " + Frame.describe(frames, heap);
    }
  }

  /** The payload and the values of one state. */
  record Frame(Object position, List<Long> values) {
    public static String describe(List<Frame> frames, ModelHeap heap) {
      List<Object> positions = new ArrayList<>();
      List<Long> values = new ArrayList<>();
      for (Frame frame : frames) {
        positions.add(frame.position());
        values.addAll(frame.values());
      }
      return positions + " " + heap.describe(values);
    }
  }
}
