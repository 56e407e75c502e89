package dev.perigee.jit.trace;

import dev.perigee.jit.code.Site;
import dev.perigee.jit.guest.GuestFunction;
import dev.perigee.jit.guest.Position;
import dev.perigee.jit.ir.Reason;
import dev.perigee.jit.ir.SourcePoint;

/** A failed guard, and the instruction at which the interpreter takes over. */
public record Deoptimization(SourcePoint point, Reason reason) {
  public static Deoptimization at(Site site) {
    return new Deoptimization(Position.pointOf(site.positions()), site.reason());
  }

  public boolean keepsCode() {
    return reason.action() == Reason.Action.KEEP;
  }

  /** Where it is in the user's own code. */
  public String place() {
    SourcePoint own = point.inSource();
    SourcePoint shown = own == null ? point : own;
    return shown.function().locate(shown.pc());
  }

  /** What happened, in the language's words. */
  public String cause() {
    if (reason.action() == Reason.Action.STOP_SPECULATING) {
      // The guard has left its instruction, which therefore cannot speak for it.
      return "a check made once for this whole loop did not hold";
    } else if (reason.text().equals(Reason.NEVER_REACHED)) {
      return "code that had never run before";
    }
    return ((GuestFunction) point.function()).instruction(point.pc()).explain(reason);
  }
}
