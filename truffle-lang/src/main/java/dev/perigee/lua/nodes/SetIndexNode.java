package dev.perigee.lua.nodes;

import dev.perigee.gc.stack.Frame;
import dev.perigee.jit.guest.HeapConstant;
import dev.perigee.lua.bytecode.Instruction;
import dev.perigee.lua.bytecode.Opcode;
import dev.perigee.lua.runtime.ScriptFunction;
import org.jspecify.annotations.Nullable;

/** {@code object[key] = value}, where the object is in a register or an upvalue. */
final class SetIndexNode extends ScriptNode {
  private final @Nullable Variable upvalue;
  private final int object;
  private final Operand key;
  private final Operand source;
  @Child private Writer writer;

  SetIndexNode(ScriptFunction function, int pc) {
    super(function, pc);
    Instruction code = code();
    upvalue = code.op() == Opcode.SET_UPVALUE_FIELD ? Variable.ofUpvalue(function, code.a()) : null;
    object = register(code.a());
    key = operand(code.b());
    source = operand(code.c());
    HeapConstant name = key.name();
    writer = name != null ? new FieldWriter(this, name, 0) : new KeyedWriter(this, 0);
  }

  @Override
  public boolean isRepeatable() {
    return true;
  }

  @Override
  public int execute(long vm, long frame) {
    long value = upvalue != null ? upvalue.get(vm, frame) : Frame.get(frame, object);
    return writer.write(vm, frame, value, key.get(vm, frame), source.get(vm, frame));
  }

  @Override
  public int resume(long vm, long frame) {
    return pc + 1;
  }
}
