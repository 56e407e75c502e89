package dev.perigee.jit.eval;

import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeModel;
import java.lang.classfile.Instruction;
import java.lang.classfile.Label;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.attribute.CodeAttribute;
import java.lang.classfile.instruction.BranchInstruction;
import java.lang.classfile.instruction.ConstantInstruction;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.IncrementInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.LoadInstruction;
import java.lang.classfile.instruction.LookupSwitchInstruction;
import java.lang.classfile.instruction.ReturnInstruction;
import java.lang.classfile.instruction.StoreInstruction;
import java.lang.classfile.instruction.SwitchCase;
import java.lang.classfile.instruction.TableSwitchInstruction;
import java.lang.classfile.instruction.TypeCheckInstruction;
import java.lang.constant.ClassDesc;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** A method's bytecode, decoded once, with its loops and live locals. Handlers are ignored. */
final class JavaCode {
  final JavaInstruction[] instructions;
  final int localSlots;
  final int stackSlots;
  private final int[] loopEnds;
  private final BitSet[] live;

  JavaCode(CodeModel model) {
    CodeAttribute attribute = (CodeAttribute) model;
    localSlots = attribute.maxLocals();
    stackSlots = attribute.maxStack();
    List<Instruction> source = new ArrayList<>();
    int[] indexAt = new int[attribute.codeLength()];
    int offset = 0;
    for (CodeElement element : model.elementList()) {
      if (element instanceof Instruction instruction) {
        indexAt[offset] = source.size();
        source.add(instruction);
        offset += instruction.sizeInBytes();
      }
    }
    Labels labels = new Labels(attribute, indexAt);
    instructions = new JavaInstruction[source.size()];
    for (int i = 0; i < instructions.length; i++) {
      instructions[i] = decode(source.get(i), labels);
    }
    loopEnds = new int[instructions.length];
    Arrays.fill(loopEnds, -1);
    for (int i = 0; i < instructions.length; i++) {
      for (int target : targets(instructions[i])) {
        instructions[target].isTarget = true;
        loopEnds[target] = target <= i ? i : loopEnds[target];
      }
    }
    live = liveLocals();
  }

  private record Labels(CodeAttribute code, int[] indexAt) {
    int index(Label label) {
      return indexAt[code.labelToBci(label)];
    }
  }

  private static JavaInstruction decode(Instruction source, Labels labels) {
    JavaInstruction out = new JavaInstruction(source.opcode());
    if (source instanceof LoadInstruction load) {
      out.operand = load.slot();
      out.size = load.typeKind().slotSize();
    } else if (source instanceof StoreInstruction store) {
      out.operand = store.slot();
      out.size = store.typeKind().slotSize();
    } else if (source instanceof IncrementInstruction increment) {
      out.operand = increment.slot();
      out.size = increment.constant();
    } else if (source instanceof BranchInstruction branch) {
      out.operand = labels.index(branch.target());
    } else if (source instanceof ReturnInstruction exit) {
      out.size = exit.typeKind().slotSize();
    } else if (source instanceof ConstantInstruction constant) {
      out.detail = source.opcode() == Opcode.ACONST_NULL ? null : constant.constantValue();
      out.size = constant.typeKind().slotSize();
    } else if (source instanceof FieldInstruction field) {
      out.detail = member(field.owner().asInternalName(), field.name().stringValue(), "");
      out.size = TypeKind.from(field.typeSymbol()).slotSize();
    } else if (source instanceof InvokeInstruction call) {
      out.detail =
          member(
              call.owner().asInternalName(), call.name().stringValue(), call.type().stringValue());
      out.operand = source.opcode() == Opcode.INVOKESTATIC ? 0 : 1;
      for (ClassDesc parameter : call.typeSymbol().parameterList()) {
        out.operand += TypeKind.from(parameter).slotSize();
      }
      out.size = TypeKind.from(call.typeSymbol().returnType()).slotSize();
    } else if (source instanceof TypeCheckInstruction check) {
      out.detail = check.type().asInternalName();
    } else if (source instanceof TableSwitchInstruction table) {
      decodeSwitch(out, table.cases(), table.defaultTarget(), labels);
    } else if (source instanceof LookupSwitchInstruction lookup) {
      decodeSwitch(out, lookup.cases(), lookup.defaultTarget(), labels);
    }
    return out;
  }

  private static JavaInstruction.Member member(String owner, String name, String descriptor) {
    return new JavaInstruction.Member(owner, name, descriptor);
  }

  private static void decodeSwitch(
      JavaInstruction out, List<SwitchCase> cases, Label otherwise, Labels labels) {
    int[] pairs = new int[cases.size() * 2];
    for (int i = 0; i < cases.size(); i++) {
      pairs[i * 2] = cases.get(i).caseValue();
      pairs[i * 2 + 1] = labels.index(cases.get(i).target());
    }
    out.detail = pairs;
    out.operand = labels.index(otherwise);
  }

  private static int[] targets(JavaInstruction instruction) {
    if (instruction.detail instanceof int[] pairs) {
      int[] targets = new int[pairs.length / 2 + 1];
      for (int i = 1; i < pairs.length; i += 2) {
        targets[i / 2] = pairs[i];
      }
      targets[pairs.length / 2] = instruction.operand;
      return targets;
    }
    return instruction.kind == Opcode.Kind.BRANCH ? new int[] {instruction.operand} : new int[0];
  }

  private BitSet[] liveLocals() {
    BitSet[] before = new BitSet[instructions.length + 1];
    Arrays.fill(before, new BitSet());
    for (boolean changed = true; changed; ) {
      changed = false;
      for (int i = instructions.length - 1; i >= 0; i--) {
        JavaInstruction instruction = instructions[i];
        BitSet set = fallsThrough(instruction) ? (BitSet) before[i + 1].clone() : new BitSet();
        for (int target : targets(instruction)) {
          set.or(before[target]);
        }
        if (instruction.kind == Opcode.Kind.STORE) {
          set.clear(instruction.operand);
        } else if (instruction.kind == Opcode.Kind.LOAD
            || instruction.kind == Opcode.Kind.INCREMENT) {
          set.set(instruction.operand);
        }
        changed |= !set.equals(before[i]);
        before[i] = set;
      }
    }
    return before;
  }

  private static boolean fallsThrough(JavaInstruction instruction) {
    return switch (instruction.kind) {
      case RETURN, THROW_EXCEPTION, TABLE_SWITCH, LOOKUP_SWITCH -> false;
      default -> instruction.opcode != Opcode.GOTO && instruction.opcode != Opcode.GOTO_W;
    };
  }

  /** The last instruction that jumps back to this one, or -1. */
  int loopEnd(int index) {
    return loopEnds[index];
  }

  BitSet liveBefore(int index) {
    return live[index];
  }

  BitSet writtenIn(int from, int to) {
    BitSet written = new BitSet();
    for (int i = from; i <= to; i++) {
      Opcode.Kind kind = instructions[i].kind;
      if (kind == Opcode.Kind.STORE || kind == Opcode.Kind.INCREMENT) {
        written.set(instructions[i].operand);
      }
    }
    return written;
  }
}
