package dev.perigee.lua.nodes;

import dev.perigee.gc.stack.Frame;
import dev.perigee.jit.guest.HeapConstant;
import dev.perigee.lua.bytecode.Instruction;
import dev.perigee.lua.bytecode.Opcode;
import dev.perigee.lua.runtime.CapturedVariable;
import dev.perigee.lua.runtime.LuaFunction;
import dev.perigee.lua.runtime.ScriptFunction;
import org.jspecify.annotations.Nullable;

/** {@code object[key]}, where the object is in a register or an upvalue, and method lookup. */
final class GetIndexNode extends ResultNode implements Destination {
  private final @Nullable Variable upvalue;
  private final int object;
  private final Operand key;
  private final boolean keepsSelf;
  @Child private Reader reader;

  /** {@code origin} is the captured variable that the object seems to be reached from. */
  GetIndexNode(ScriptFunction function, int pc, @Nullable CapturedVariable origin) {
    super(function, pc);
    Instruction code = code();
    upvalue = code.op() == Opcode.GET_UPVALUE_FIELD ? Variable.ofUpvalue(function, code.b()) : null;
    object = register(code.b());
    key = operand(code.c());
    keepsSelf = code.op() == Opcode.SELF;
    HeapConstant name = key.name();
    reader = name != null ? new FieldReader(this, name, origin, 0) : new KeyedReader(this);
  }

  @Override
  public int execute(long vm, long frame) {
    long value = upvalue != null ? upvalue.get(vm, frame) : Frame.get(frame, object);
    return reader.read(vm, frame, value, key.get(vm, frame));
  }

  @Override
  int deliver(long frame, long value) {
    if (keepsSelf) {
      Frame.set(frame, target + 1, Frame.get(frame, object));
    }
    return super.deliver(frame, value);
  }

  @Override
  public int deliver(long vm, long frame, long value) {
    return deliver(frame, value);
  }

  @Override
  public LuaFunction function() {
    return function;
  }

  @Override
  public int pc() {
    return pc;
  }
}
