package dev.perigee.jit.eval;

import dev.perigee.jit.ir.Block;
import dev.perigee.jit.ir.Node;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** One way through the code so far: the block that it has reached, and the guest frame there. */
final class Path {
  Block block;
  TransferState transfer = TransferState.IN_MEMORY;

  /** Whether the instruction has had an effect, after which it cannot be run again. */
  boolean dirty;

  /** Whether a call has returned since the last poll. */
  boolean returned;

  /** Null stands for nil. Paths share the array until one of them writes. */
  private @Nullable Node[] registers;

  private boolean ownsRegisters;

  Path(Block block, int registerCount) {
    this.block = block;
    registers = new Node[registerCount];
  }

  private Path(Path other, Block block) {
    this.block = block;
    transfer = other.transfer;
    dirty = other.dirty;
    returned = other.returned;
    registers = other.shareRegisters();
  }

  Path fork(Block start) {
    return new Path(this, start);
  }

  @Nullable Node get(int register) {
    return registers[register];
  }

  int registerCount() {
    return registers.length;
  }

  void set(int register, @Nullable Node value) {
    if (registers[register] != value) {
      if (!ownsRegisters) {
        registers = registers.clone();
        ownsRegisters = true;
      }
      registers[register] = value;
    }
  }

  /** The registers as they are now, never to change. */
  @Nullable Node[] shareRegisters() {
    ownsRegisters = false;
    return registers;
  }

  void setRegisters(@Nullable Node[] shared) {
    registers = shared;
    ownsRegisters = false;
  }

  void keepOnly(BitSet live) {
    for (int r = live.nextClearBit(0); r < registers.length; r = live.nextClearBit(r + 1)) {
      set(r, null);
    }
  }
}
