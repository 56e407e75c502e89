package dev.perigee.lua.runtime;

import dev.perigee.jit.guest.GuestFunction;
import dev.perigee.lua.bytecode.ControlFlow;
import dev.perigee.lua.bytecode.Opcode;
import dev.perigee.lua.bytecode.Prototype;
import java.util.BitSet;
import java.util.concurrent.atomic.AtomicReferenceArray;

/** A prototype's live registers in the numbering of frames. Both threads ask; answers are kept. */
final class Liveness {
  private final Prototype prototype;
  private final ControlFlow flow;
  private final AtomicReferenceArray<BitSet> known;

  Liveness(Prototype prototype, ControlFlow flow) {
    this.prototype = prototype;
    this.flow = flow;
    known = new AtomicReferenceArray<>(prototype.code().size() * 2);
  }

  ControlFlow flow() {
    return flow;
  }

  BitSet before(int pc) {
    BitSet live = known.get(pc * 2);
    return live != null ? live : remember(pc * 2, pc, flow.liveBefore(pc));
  }

  BitSet duringCall(int pc) {
    BitSet live = known.get(pc * 2 + 1);
    return live != null ? live : remember(pc * 2 + 1, pc, flow.liveDuringCall(pc));
  }

  private BitSet remember(int index, int pc, BitSet registers) {
    BitSet live = inFrame(registers);
    live.set(GuestFunction.CLOSURE_REGISTER);
    live.set(LuaFunction.VARARGS_REGISTER, prototype.vararg() && pc > 0);
    boolean calling = index % 2 == 1;
    live.set(
        ScriptFunction.SCRATCH_REGISTER,
        calling && prototype.code().get(pc).op() == Opcode.LESS_EQUAL);
    known.set(index, live);
    return live;
  }

  static BitSet inFrame(BitSet registers) {
    BitSet shifted = new BitSet();
    for (int r = registers.nextSetBit(0); r >= 0; r = registers.nextSetBit(r + 1)) {
      shifted.set(r + ScriptFunction.FIRST_REGISTER);
    }
    return shifted;
  }
}
