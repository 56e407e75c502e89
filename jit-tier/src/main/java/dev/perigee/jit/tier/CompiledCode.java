package dev.perigee.jit.tier;

import dev.perigee.jit.code.MachineCode;
import dev.perigee.jit.code.Site;
import dev.perigee.jit.guest.Speculation;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** A guest function's machine code, valid until a speculation fails or better code replaces it. */
public final class CompiledCode implements Speculation.Dependent {
  private final Jit jit;
  private final CodeState state;
  private final int pc;
  private final MachineCode machine;
  private final List<Speculation> speculations;
  private final int[] functionSlots;
  private boolean valid = true;
  private boolean onStack;

  /** The guards that have failed for want of a profile, and how often in all. */
  final Set<Site> failedGuards = new HashSet<>(0);

  long failures;

  /** Whether a compilation that is to replace this code has been asked for. */
  boolean awaitsSuccessor;

  boolean replaced;

  CompiledCode(Jit jit, Compilation compilation, MachineCode machine) {
    this.jit = jit;
    this.machine = machine;
    state = compilation.state;
    pc = compilation.pc;
    speculations = compilation.speculations;
    functionSlots = compilation.functionSlots;
    machine.setOwner(this);
    for (Speculation speculation : speculations) {
      speculation.add(this);
    }
  }

  public static CompiledCode at(Site site) {
    return (CompiledCode) Objects.requireNonNull(site.code().owner());
  }

  public MachineCode machine() {
    return machine;
  }

  public boolean isValid() {
    return valid;
  }

  @Override
  public void invalidate() {
    if (valid) {
      valid = false;
      for (Speculation speculation : speculations) {
        speculation.remove(this);
      }
      jit.retire(this);
    }
  }

  boolean failsOften() {
    return failures >= state.tolerance();
  }

  /** Whether it is a draft that has given way to better code through no fault of its own. */
  boolean isOutgrown() {
    return replaced && !failsOften();
  }

  CodeState state() {
    return state;
  }

  /** The functions in it, which hold the descriptors of the objects that it has yet to build. */
  int[] functionSlots() {
    return functionSlots;
  }

  int pc() {
    return pc;
  }

  void markOnStack() {
    onStack = true;
  }

  /** Whether a collection has met a frame of this code since the last time of asking. */
  boolean takeStackMark() {
    boolean marked = onStack;
    onStack = false;
    return marked;
  }
}
