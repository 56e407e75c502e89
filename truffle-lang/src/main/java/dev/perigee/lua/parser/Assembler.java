package dev.perigee.lua.parser;

import dev.perigee.lua.bytecode.Instruction;
import dev.perigee.lua.bytecode.Opcode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * Collects a function's instructions and their lines, and resolves its jumps.
 *
 * <p>Line events must come as in PUC Lua, although the instructions differ. One that PUC Lua lacks
 * borrows a neighbour's line. One that only PUC Lua has leaves a <em>line mark</em>, a jump to the
 * next instruction, which {@link #finish} drops wherever it makes no difference.
 */
final class Assembler {
  /** As a line: whichever the following instruction has. */
  static final int NEXT_LINE = -1;

  private static final int MAX_THREADED_JUMPS = 100;

  private final List<Instruction> code = new ArrayList<>();
  private int[] lines = new int[16];
  private int lastLine;

  /** The instructions whose operand {@code d} is a target. */
  private final BitSet jumps = new BitSet();

  /** The jumps that are no jumps in PUC Lua, and so take no part in threading. */
  private final BitSet pinned = new BitSet();

  /** The latest instruction that a jump from another line than {@link #lastLine} leads to. */
  private int joinOfLines = Target.NONE;

  /** The registers that the last instruction set to nil, if no target lies after it. */
  private int nilFrom = Target.NONE;

  private int nilTo = Target.NONE;

  int pc() {
    return code.size();
  }

  /** The latest line that an instruction was given. */
  int lastLine() {
    return lastLine;
  }

  /** A line on which the next instruction adds no line event. */
  int silentLine() {
    return joinOfLines == pc() ? NEXT_LINE : lastLine;
  }

  void emit(Opcode op, int a, int b, int c, int line) {
    emit(op, a, b, c, 0, line);
  }

  void emit(Opcode op, int a, int b, int c, int d, int line) {
    if (pc() == lines.length) {
      lines = Arrays.copyOf(lines, 2 * lines.length);
    }
    lines[pc()] = line;
    code.add(new Instruction(op, a, b, c, d));
    if (line != NEXT_LINE) {
      lastLine = line;
    }
    if (op != Opcode.NEW_CELL) {
      nilTo = Target.NONE;
    }
  }

  /** Extends the previous instruction instead, when it cleared adjoining registers. */
  void loadNil(int first, int count, int line) {
    int from = first;
    int to = first + count;
    if (from > nilTo || to < nilFrom) {
      emit(Opcode.LOAD_NIL, first, count, 0, line);
    } else {
      from = Math.min(from, nilFrom);
      to = Math.max(to, nilTo);
      Instruction last = code.getLast();
      if (last.op() == Opcode.LOAD_NIL && last.a() == nilFrom && last.b() == nilTo - nilFrom) {
        code.set(pc() - 1, new Instruction(Opcode.LOAD_NIL, from, to - from, 0, 0));
      } else {
        // A cell lies in between, and must survive.
        emit(Opcode.LOAD_NIL, first, count, 0, lastLine);
      }
    }
    nilFrom = from;
    nilTo = to;
  }

  void branch(Opcode op, int a, int b, int c, Target target, int line) {
    jumps.set(pc());
    if (target.isPlaced()) {
      emit(op, a, b, c, target.pc, line);
    } else {
      emit(op, a, b, c, target.waiting, line);
      target.waiting = pc() - 1;
    }
  }

  void jump(Target target, int line) {
    branch(Opcode.JUMP, 0, 0, 0, target, line);
  }

  /** A jump that is neither redirected nor bypassed. */
  void pinnedJump(Target target, int line) {
    pinned.set(pc());
    jump(target, line);
  }

  /** Makes control pass through {@code line} here. */
  void markLine(int line) {
    jumps.set(pc());
    pinned.set(pc());
    emit(Opcode.JUMP, 0, 0, 0, pc() + 1, line);
  }

  /** Puts {@code target} at the next instruction. */
  Target place(Target target) {
    target.pc = pc();
    while (target.isAwaited()) {
      int jump = target.waiting;
      target.waiting = code.get(jump).d();
      redirect(jump, target.pc);
      if (lines[jump] != lastLine) {
        joinOfLines = target.pc;
      }
    }
    separate();
    return target;
  }

  /** Keeps the next instruction from merging with the last. */
  void separate() {
    nilTo = Target.NONE;
  }

  /** Completes the code, and tells for each old position, the end included, its new one. */
  int[] finish() {
    for (int pc = pc() - 2; pc >= 0; pc--) {
      if (lines[pc] == NEXT_LINE) {
        lines[pc] = lines[pc + 1];
      }
    }
    BitSet targets = new BitSet();
    for (int pc = jumps.nextSetBit(0); pc >= 0; pc = jumps.nextSetBit(pc + 1)) {
      thread(pc);
      if (!isIdle(pc)) {
        targets.set(code.get(pc).d());
      }
    }
    int[] moved = findSurvivors(targets);
    int count = moved[pc()];
    for (int pc = 0; pc < pc(); pc++) {
      if (moved[pc] != moved[pc + 1]) {
        if (jumps.get(pc)) {
          redirect(pc, moved[code.get(pc).d()]);
        }
        code.set(moved[pc], code.get(pc));
        lines[moved[pc]] = lines[pc];
      }
    }
    code.subList(count, pc()).clear();
    return moved;
  }

  List<Instruction> instructions() {
    return List.copyOf(code);
  }

  int[] lines() {
    return Arrays.copyOf(lines, pc());
  }

  /** Sends a jump to a jump straight on. */
  private void thread(int pc) {
    Opcode op = code.get(pc).op();
    if (pinned.get(pc)
        || op == Opcode.FOR_PREPARE
        || op == Opcode.FOR_LOOP
        || op == Opcode.ITERATE) {
      return;
    }
    int target = code.get(pc).d();
    for (int i = 0; i < MAX_THREADED_JUMPS; i++) {
      if (code.get(target).op() != Opcode.JUMP || pinned.get(target)) {
        break;
      }
      target = code.get(target).d();
    }
    redirect(pc, target);
  }

  /** An idle jump goes if its line is that of its successor or of its only predecessor. */
  private int[] findSurvivors(BitSet targets) {
    int[] moved = new int[pc() + 1];
    int count = 1;
    int previousLine = NEXT_LINE;
    for (int pc = 1; pc < pc(); pc++) {
      moved[pc] = count;
      if (targets.get(pc)) {
        previousLine = NEXT_LINE;
      }
      if (!isIdle(pc) || (lines[pc] != previousLine && lines[pc] != lines[pc + 1])) {
        count++;
        previousLine = lines[pc];
      }
    }
    moved[pc()] = count;
    return moved;
  }

  private boolean isIdle(int pc) {
    return code.get(pc).op() == Opcode.JUMP && code.get(pc).d() == pc + 1;
  }

  private void redirect(int pc, int target) {
    Instruction old = code.get(pc);
    if (old.d() != target) {
      code.set(pc, new Instruction(old.op(), old.a(), old.b(), old.c(), target));
    }
  }
}
