package dev.perigee.jit.eval;

import java.lang.classfile.Opcode;
import org.jspecify.annotations.Nullable;

/** One decoded bytecode instruction. */
final class JavaInstruction {
  final Opcode opcode;

  /** What the evaluator does with it. */
  final Opcode.Kind kind;

  /** A local's slot, a branch's target, or the slots of a call's arguments. */
  int operand;

  /** The slots that it loads, stores or produces; or an increment's amount. */
  int size;

  /** A constant, a {@link Member}, a class name, or a switch's keys and targets in pairs. */
  @Nullable Object detail;

  /** Whether some branch leads here. */
  boolean isTarget;

  /** What {@link #detail} has been resolved to. Any thread may replace it with its own answer. */
  volatile @Nullable Object resolved;

  /** A field or a method, by name. */
  record Member(String owner, String name, String descriptor) {}

  JavaInstruction(Opcode opcode) {
    this.opcode = opcode;
    kind = opcode.kind();
  }
}
