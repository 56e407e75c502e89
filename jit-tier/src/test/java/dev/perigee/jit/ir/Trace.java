package dev.perigee.jit.ir;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The state and the heap at each safepoint of a run in which every safepoint moves all objects, and
 * then its outcome. A failed speculation ends it with the state of the poll that would come next.
 */
public record Trace(List<String> events, boolean gaveUp) {
  /** These leave a trace with fewer events. */
  public static final Set<String> PASSES_THAT_DROP_POLLS = Set.of("loop-polls", "unrolling");

  /** The run gives null if it was cut short. */
  public static Trace of(ModelHeap heap, Function<IrInterpreter, @Nullable Outcome> run) {
    List<String> events = new ArrayList<>();
    Outcome outcome =
        run.apply(
            new IrInterpreter(heap)
                .moving()
                .observeSafepoints(frames -> events.add(describe(frames, heap))));
    if (outcome instanceof Outcome.Deoptimized(Reason reason, List<Outcome.Frame> frames)
        && reason.action() == Reason.Action.STOP_SPECULATING) {
      events.add(describe(frames, heap));
      return new Trace(events, true);
    }
    events.add(outcome == null ? "cut short" : outcome.describe(heap) + heap.describeRoots());
    return new Trace(events, false);
  }

  /** Fails unless this run did what the original did, for as long as it went on. */
  public void assertFollows(Trace original) {
    List<String> expected = original.events;
    int length = Math.min(expected.size(), events.size());
    assertEquals(gaveUp ? expected.subList(0, length) : expected, events);
  }

  private static String describe(List<Outcome.Frame> frames, ModelHeap heap) {
    return Outcome.Frame.describe(frames, heap) + heap.describeRoots();
  }
}
