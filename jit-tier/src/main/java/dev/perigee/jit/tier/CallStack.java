package dev.perigee.jit.tier;

import dev.perigee.gc.heap.Heap;
import dev.perigee.gc.heap.Slots;
import dev.perigee.gc.memory.Word;
import dev.perigee.gc.stack.Frame;
import dev.perigee.gc.stack.GuestStack;
import dev.perigee.jit.code.Site;
import dev.perigee.jit.guest.GuestFunction;
import dev.perigee.jit.guest.Position;
import dev.perigee.jit.guest.Transfer;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.List;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One guest stack and its top frame. While Java runs, the top frame is interpreted, except at a
 * compiled poll; the frames below it may be of either tier. The bottom frame is never popped.
 */
public final class CallStack {
  private final Jit jit;
  private final GuestStack memory;
  private long frame;
  private GuestFunction function;
  private int pc;
  private boolean beforeInstruction;
  private @Nullable Site poll;
  private boolean mayHoldCompiledFrames;
  private int checkedInvalidations;

  /** Starts with one frame of {@code bottom}, whose registers are nil. */
  public CallStack(Jit jit, GuestStack memory, GuestFunction bottom) {
    this.jit = jit;
    this.memory = memory;
    frame = memory.base();
    function = bottom;
    Link.setReturnAddress(frame, 0);
    Link.write(frame, 0);
    clearRegisters();
  }

  /** The top frame's address, which changes when the stack grows. */
  public long frame() {
    return frame;
  }

  public GuestFunction function() {
    return function;
  }

  public int pc() {
    return pc;
  }

  public void setPc(int value) {
    pc = value;
  }

  /** Bytes below the top frame. */
  public long depth() {
    return frame - memory.base();
  }

  public long base() {
    return memory.base();
  }

  public long limit() {
    return memory.limit();
  }

  /** Says, around a collection, that the top frame has yet to start its instruction. */
  public void setBeforeInstruction(boolean value) {
    beforeInstruction = value;
  }

  /** Makes a frame above the top one; {@link #start} follows. Every frame has room for a link. */
  public void push(int flags) {
    long callee = frame + Frame.offsetOf(function.registerCount());
    Link.setReturnAddress(callee, 0);
    Link.write(callee, Link.to(function, pc, flags));
    frame = callee;
  }

  /** Hands the top frame over to a tail call; {@link #start} follows. */
  public void markTailCall() {
    Link.write(frame, Link.read(frame) | Frame.TAIL_CALLED);
  }

  /** Makes the top frame an interpreted one, at the start of a function. */
  public void start(GuestFunction callee) {
    function = callee;
    pc = 0;
    reserve(Frame.offsetOf(callee.registerCount()));
  }

  public void clearRegisters() {
    for (int register = function.registerCount() - 1; register >= 0; register--) {
      Frame.set(frame, register, Word.NIL);
    }
  }

  /** Grows the stack so that the top frame can have this size, and a callee's link above it. */
  public void reserve(long frameSize) {
    if (frame + frameSize + Frame.BODY > memory.limit()) {
      grow(depth() + frameSize + Frame.BODY);
    }
  }

  private void grow(long needed) {
    long depth = depth();
    memory.resize(Math.max(needed, memory.size() * 2), memory.size());
    frame = memory.base() + depth;
  }

  /** Gives back memory after deep recursion. Only while the top frame is interpreted. */
  public void shrink() {
    long depth = depth();
    long needed = depth + Frame.offsetOf(function.registerCount()) + Frame.BODY;
    if (needed * 4 < memory.size()) {
      memory.resize(needed * 2, needed);
      frame = memory.base() + depth;
    }
  }

  /** Drops the top frame and makes its caller an interpreted one; returns the link's flags. */
  public int pop() {
    Site site = jit.callerSite(frame);
    if (site != null) {
      frame -= site.code().frameSize();
      expand(site);
      return 0;
    }
    long link = Link.read(frame);
    function = jit.functionAt(Link.function(link));
    pc = Link.pc(link);
    frame -= Frame.offsetOf(function.registerCount());
    return Link.flags(link);
  }

  /** Makes the frame that a cursor stands at the top one, and interpreted. */
  public void unwindTo(FrameCursor cursor) {
    frame = memory.base() + cursor.depth();
    Site site = cursor.site();
    if (site == null) {
      function = cursor.function();
      pc = cursor.pc();
      return;
    }
    expand(site);
    for (int above = site.positions().size() - 1 - cursor.inlineDepth(); above > 0; above--) {
      pop();
    }
  }

  /** Drops every frame but the bottom one. */
  public void unwindToBottom(GuestFunction bottom) {
    frame = memory.base();
    function = bottom;
  }

  /** Replaces the compiled top frame by interpreted ones; returns the innermost's phase. */
  public Position.Phase expand(Site site) {
    long[][] states = site.recover(jit.vm(), frame);
    List<Object> positions = site.positions();
    poll = null;
    for (int i = 0; i < states.length; i++) {
      Position position = (Position) positions.get(i);
      if (i > 0) {
        push(0);
      }
      if (position.tailCalled()) {
        markTailCall();
      }
      start(position.function());
      pc = position.pc();
      clearRegisters();
      restore(position.homes(), states[i]);
    }
    return ((Position) positions.getLast()).phase();
  }

  private void restore(int[] homes, long[] values) {
    for (int i = 0; i < homes.length; i++) {
      if (homes[i] >= 0) {
        Frame.set(frame, homes[i], values[i]);
      } else if (homes[i] == Position.TRANSFER_COUNT) {
        Transfer.setCount(jit.vm(), values[i]);
      } else {
        Transfer.set(jit.vm(), Position.transferHome(homes[i]), values[i]);
      }
    }
  }

  /** Makes every frame interpreted, so that its registers can be read and written in place. */
  public void expandAll() {
    if (mayHoldCompiledFrames) {
      expandDownTo(0);
      mayHoldCompiledFrames = false;
    }
  }

  /** The same for a cursor's frame and those above it. The cursor is no good afterwards. */
  public void expandDownTo(FrameCursor cursor) {
    expandDownTo(cursor.depth());
  }

  private void expandDownTo(long lowest) {
    ArrayDeque<Lifted> lifted = new ArrayDeque<>();
    while (depth() > lowest) {
      long[] registers = new long[function.registerCount()];
      for (int register = 0; register < registers.length; register++) {
        registers[register] = Frame.get(frame, register);
      }
      int flags = Link.flags(Link.read(frame));
      lifted.push(new Lifted(function, pc, flags, registers));
      pop();
    }
    for (Lifted above : lifted) {
      push(above.flags());
      start(above.function());
      pc = above.pc();
      for (int register = 0; register < above.registers().length; register++) {
        Frame.set(frame, register, above.registers()[register]);
      }
    }
  }

  private record Lifted(GuestFunction function, int pc, int flags, long[] registers) {}

  /** Whether the top frame's caller is compiled code that may go on running. */
  public boolean returnsToCompiledCode() {
    if (!mayHoldCompiledFrames) {
      return false;
    }
    markInvalidFrames();
    return jit.isCodeAddress(Link.returnAddress(frame));
  }

  /** Readies the top frame, and those below it, for native code to take over. */
  public void prepareForCompiledCode() {
    if (mayHoldCompiledFrames) {
      markInvalidFrames();
    }
    mayHoldCompiledFrames = true;
    checkedInvalidations = jit.invalidations();
    poll = null;
    if (Link.returnAddress(frame) == 0) {
      Link.setReturnAddress(frame, jit.backend().returnStub());
    }
  }

  /** Takes the top frame from native code; {@code site} is its poll, if it waits at one. */
  public void takeOver(long address, @Nullable Site site) {
    frame = address;
    poll = site;
  }

  /** Redirects each return into dropped code, so that the frame is expanded instead. */
  private void markInvalidFrames() {
    if (checkedInvalidations == jit.invalidations()) {
      return;
    }
    checkedInvalidations = jit.invalidations();
    for (long at = frame; at > memory.base(); ) {
      Site site = jit.callerSite(at);
      if (site == null) {
        at -= Frame.offsetOf(jit.functionAt(Link.function(Link.read(at))).registerCount());
        continue;
      }
      long address = Link.returnAddress(at);
      if (!CompiledCode.at(site).isValid() && jit.isCodeAddress(address)) {
        Link.write(at, Link.withReturnAddress(Link.read(at), address));
        Link.setReturnAddress(at, jit.backend().deoptimizeOnReturnStub());
      }
      at -= site.code().frameSize();
    }
  }

  /** Passes every live value of every frame through {@code relocate}. */
  public void updateRoots(LongUnaryOperator relocate) {
    long at = frame;
    if (poll != null) {
      update(at, poll, relocate);
    } else {
      update(at, live(function, pc, beforeInstruction), relocate);
    }
    while (at > memory.base()) {
      Site site = jit.callerSite(at);
      if (site != null) {
        at -= site.code().frameSize();
        update(at, site, relocate);
      } else {
        long link = Link.read(at);
        GuestFunction caller = jit.functionAt(Link.function(link));
        at -= Frame.offsetOf(caller.registerCount());
        update(at, live(caller, Link.pc(link), (link & Link.BEFORE_INSTRUCTION) != 0), relocate);
      }
    }
  }

  private static BitSet live(GuestFunction function, int pc, boolean before) {
    return before ? function.liveBefore(pc) : function.liveDuringCall(pc);
  }

  private void update(long frame, Site site, LongUnaryOperator relocate) {
    CompiledCode code = CompiledCode.at(site);
    code.markOnStack();
    site.map().update(frame, relocate);
    Slots slots = Heap.of(jit.vm()).slots();
    if (slots.isMarking()) {
      slots.keepAlive(site.constantSlots());
      slots.keepAlive(code.functionSlots());
    }
  }

  private static void update(long frame, BitSet live, LongUnaryOperator relocate) {
    for (int register = live.nextSetBit(0);
        register >= 0;
        register = live.nextSetBit(register + 1)) {
      Frame.set(frame, register, relocate.applyAsLong(Frame.get(frame, register)));
    }
  }

  /** A cursor at the top frame, which is interpreted. */
  public FrameCursor cursor() {
    return new FrameCursor(jit, this);
  }

  public void free() {
    memory.free();
  }
}
