package dev.perigee.jit.code;

import dev.perigee.jit.ir.Graph;
import dev.perigee.jit.ir.VectorUnit;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Makes machine code for the host and runs it. One instance serves the process, from any thread;
 * all that it knows of a running context is in that context's block.
 */
public interface Backend {
  /** The widest vectors that the host has, short of the {@link Technique}s that are disabled. */
  VectorUnit vectorUnit(Set<String> disabled);

  /**
   * Lowers, allocates, emits and installs an optimized graph, which it may consume.
   *
   * @param disabled may name {@link Technique}s
   * @param verify whether to prove the register allocation and its maps first
   */
  MachineCode compile(
      Graph graph, Set<String> disabled, boolean verify, @Nullable StringBuilder listing);

  /** Tells of the stubs, and of all later code. From now on no address is used twice. */
  void setListener(CodeListener listener);

  /** For a profiler: a way to see where the current thread is, while it runs this context. */
  Probe probe(long vm);

  /** The guest function or helper that holds an address, if one does. */
  @Nullable MachineCode codeAt(long address);

  boolean isStub(long address);

  /** The entry of every function that has no code: exits with {@link Exit#CALL}. */
  long interpretStub();

  /** The entry that switches stacks through their records, or else acts as the one above. */
  long switchStub();

  /** A return address that exits with {@link Exit#RETURN}. */
  long returnStub();

  /** The same at another address, which marks a compiled caller for deoptimization. */
  long deoptimizeOnReturnStub();

  /**
   * Enters a guest function in {@code frame}, whose link is set and is kept, with the callee and
   * the arguments in the context block.
   */
  Exit call(long vm, long frame, long entry);

  /** Returns from {@code frame} to its compiled caller, with the results in the transfer area. */
  Exit returnFrom(long vm, long frame);

  /** Goes on after {@link Exit#POLL}; the frame may have moved with its stack. */
  Exit resumeAfterPoll(long vm, long frame, Site site);

  /**
   * Runs the routine that {@link Exit#JAVA} asks for and goes on. If the routine throws, so does
   * this, and the frame stays recoverable at {@link #exitSite}.
   */
  Exit runJavaRoutine(long vm);

  /** The frame that the latest exit speaks of. */
  long exitFrame(long vm);

  /** Where the guest function stands after a POLL, DEOPTIMIZE or JAVA exit. */
  Site exitSite(long vm);

  /** The call that a return address belongs to. Fast: the collector asks for every frame. */
  Site siteAt(long returnAddress);
}
