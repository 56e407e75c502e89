package dev.perigee.jit.tier;

import dev.perigee.gc.memory.Word;
import dev.perigee.gc.stack.Frame;
import dev.perigee.jit.code.Site;
import dev.perigee.jit.guest.GuestFunction;
import dev.perigee.jit.guest.Position;
import org.jspecify.annotations.Nullable;

/**
 * Walks from a stack's top to its bottom, showing each frame as the interpreter would have it,
 * inlined ones too. It stays good while the frames from its own down stay as they are.
 */
public final class FrameCursor {
  private final Jit jit;
  private final CallStack stack;
  private long depth;
  private GuestFunction function;
  private int pc;
  private @Nullable Site site;
  private int inlineDepth;

  FrameCursor(Jit jit, CallStack stack) {
    this.jit = jit;
    this.stack = stack;
    depth = stack.depth();
    function = stack.function();
    pc = stack.pc();
  }

  /** Another cursor at the same frame. */
  public FrameCursor copy() {
    FrameCursor copy = new FrameCursor(jit, stack);
    copy.depth = depth;
    copy.function = function;
    copy.pc = pc;
    copy.site = site;
    copy.inlineDepth = inlineDepth;
    return copy;
  }

  public GuestFunction function() {
    return function;
  }

  public int pc() {
    return pc;
  }

  /** The {@link Link} flags of the call that made this frame. */
  public int flags() {
    int own = inlineDepth == 0 ? Link.flags(Link.read(frame())) : 0;
    return site != null && position(site).tailCalled() ? own | (int) Frame.TAIL_CALLED : own;
  }

  /** Whether the frame is part of a compiled one, and so waits for a call. */
  public boolean isCompiled() {
    return site != null;
  }

  public boolean isTailCalled() {
    return (flags() & Frame.TAIL_CALLED) != 0;
  }

  /** A live register. From a compiled frame it may be a copy of an object that was never built. */
  public long get(int register) {
    if (site == null) {
      return Frame.get(frame(), register);
    }
    int index = indexOf(site, register);
    return index < 0 ? Word.NIL : site.recover(jit.vm(), frame(), inlineDepth, index);
  }

  /** Whether {@link #get} gives a copy, which the program must never get hold of. */
  public boolean holdsCopy(int register) {
    int index = site == null ? -1 : indexOf(site, register);
    return index >= 0 && site.isVirtual(inlineDepth, index);
  }

  private int indexOf(Site within, int register) {
    int[] homes = position(within).homes();
    for (int i = 0; i < homes.length; i++) {
      if (homes[i] == register) {
        return i;
      }
    }
    return -1;
  }

  /** The frame's address; its registers are there only after {@link CallStack#expandAll}. */
  public long frame() {
    return stack.base() + depth;
  }

  /** Moves to the caller; returns false, and stays, at the bottom. */
  public boolean moveToCaller() {
    if (site != null && inlineDepth > 0) {
      moveTo(site, inlineDepth - 1);
      return true;
    } else if (depth == 0) {
      return false;
    }
    long frame = frame();
    site = jit.callerSite(frame);
    if (site != null) {
      depth -= site.code().frameSize();
      moveTo(site, site.positions().size() - 1);
    } else {
      function = jit.functionAt(Link.function(Link.read(frame)));
      pc = Link.pc(Link.read(frame));
      depth -= Frame.offsetOf(function.registerCount());
    }
    return true;
  }

  private void moveTo(Site within, int index) {
    inlineDepth = index;
    function = position(within).function();
    pc = position(within).pc();
  }

  private Position position(Site within) {
    return (Position) within.positions().get(inlineDepth);
  }

  long depth() {
    return depth;
  }

  @Nullable Site site() {
    return site;
  }

  int inlineDepth() {
    return inlineDepth;
  }
}
