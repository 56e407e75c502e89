package dev.perigee.jit.regalloc;

import dev.perigee.jit.machine.Instruction;
import dev.perigee.jit.machine.MachineBlock;
import dev.perigee.jit.machine.MachineFunction;
import java.util.Arrays;

/**
 * The register that would save a variable a move: the one that an instruction demands, that it had
 * before, or that its heir has, which is the phi or the updated result that it turns into.
 */
final class Hints {
  static final int NONE = -1;
  private static final int LONGEST_CHAIN = 6;

  private final int[] wanted;
  private final int[] heir;

  Hints(MachineFunction function, Liveness liveness) {
    wanted = new int[function.values().count()];
    heir = new int[wanted.length];
    Arrays.fill(wanted, NONE);
    Arrays.fill(heir, NONE);
    for (MachineBlock block : function.blocks()) {
      if (!block.isCold()) {
        collect(block, liveness.of(block));
      }
    }
  }

  int of(int value) {
    int link = value;
    for (int i = 0; i < LONGEST_CHAIN && link != NONE; i++) {
      if (wanted[link] != NONE) {
        return wanted[link];
      }
      link = heir[link];
    }
    return NONE;
  }

  void assigned(int value, int register) {
    wanted[value] = register;
  }

  /** Lets the other inputs of a phi aim for the register that this one left in. */
  void suggest(int phi, int register) {
    if (wanted[phi] == NONE) {
      wanted[phi] = register;
    }
  }

  private void collect(MachineBlock block, Liveness.Summary summary) {
    for (Liveness.Step step : summary.steps) {
      Instruction instruction = step.instruction();
      int[] inputs = instruction.inputs;
      if (instruction.inputRegisters != null) {
        for (int i = 0; i < inputs.length; i++) {
          suggest(inputs[i], instruction.inputRegisters[i]);
        }
      } else if (instruction.updatesFirstInput) {
        int dying = instruction.commutes && step.afterInputs()[0] != Liveness.DEAD ? 1 : 0;
        if (step.afterInputs()[dying] == Liveness.DEAD) {
          heir[inputs[dying]] = instruction.outputs[0];
        }
      }
    }
    for (int i = 0; i < block.phiInputs.length; i++) {
      heir[block.phiInputs[i]] = block.successors.getFirst().phis[i];
    }
  }
}
