package dev.perigee.lua.nodes;

import dev.perigee.jit.guest.InstructionNode;
import dev.perigee.jit.tier.JitOptions;
import dev.perigee.lua.bytecode.ConstantTables;
import dev.perigee.lua.bytecode.Instruction;
import dev.perigee.lua.bytecode.Opcode;
import dev.perigee.lua.bytecode.Prototype;
import dev.perigee.lua.heap.Metamethod;
import dev.perigee.lua.runtime.Builtin;
import dev.perigee.lua.runtime.CapturedVariable;
import dev.perigee.lua.runtime.LuaFunction;
import dev.perigee.lua.runtime.ScriptFunction;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds a function's nodes from its bytecode. */
public final class NodeFactory implements ScriptFunction.NodeBuilder {
  private final Builtin next;

  /** {@code next} is the builtin that generic loops run without calling it. */
  public NodeFactory(Builtin next) {
    this.next = next;
  }

  @Override
  public InstructionNode[] build(ScriptFunction function) {
    Prototype prototype = function.prototype();
    InstructionNode[] nodes = new InstructionNode[prototype.code().size()];
    int[] listSizes = new int[prototype.registerCount()];
    int from = 0;
    if (function.context().jit().usesPass(JitOptions.STATICS)) {
      for (ConstantTables.Span span : ConstantTables.in(prototype)) {
        build(function, nodes, from, span.start(), listSizes);
        Instruction newTable = prototype.code().get(span.start());
        listSizes[newTable.a()] = newTable.b();
        nodes[span.start()] = new TemplateNode(function, span, this, nodes);
        from = span.end();
      }
    }
    build(function, nodes, from, nodes.length, listSizes);
    return nodes;
  }

  /** Builds a range; {@code listSizes} has the item count of the constructor in each register. */
  void build(ScriptFunction function, InstructionNode[] nodes, int from, int to, int[] listSizes) {
    List<Instruction> code = function.prototype().code();
    CapturedVariable origin = null;
    for (int pc = from; pc < to; pc++) {
      Instruction instruction = code.get(pc);
      origin = originOf(function, instruction, pc > 0 ? code.get(pc - 1) : instruction, origin);
      if (instruction.op() == Opcode.NEW_TABLE) {
        listSizes[instruction.a()] = instruction.b();
      }
      nodes[pc] = create(function, pc, origin, listSizes);
    }
  }

  /** The captured variable at the head of a path such as {@code a.b.c}, as a hint. */
  private static @Nullable CapturedVariable originOf(
      ScriptFunction function,
      Instruction instruction,
      Instruction previous,
      @Nullable CapturedVariable previousOrigin) {
    return switch (instruction.op()) {
      case GET_UPVALUE, GET_UPVALUE_FIELD -> function.upvalue(instruction.b());
      case GET_CELL -> function.captured(instruction.c());
      case GET_INDEX, SELF ->
          instruction.b() == previous.a() && instruction.c() < 0 ? previousOrigin : null;
      default -> null;
    };
  }

  private InstructionNode create(
      ScriptFunction f, int pc, @Nullable CapturedVariable origin, int[] listSizes) {
    Instruction code = f.prototype().code().get(pc);
    return switch (code.op()) {
      case ENTER -> new CallNodes.Enter(f);
      case MOVE -> new VariableNodes.Move(f, pc);
      case LOAD_NIL -> new VariableNodes.LoadNil(f, pc);
      case NEW_CELL -> new VariableNodes.NewCell(f, pc);
      case GET_CELL -> new VariableNodes.Get(f, pc, Variable.ofCell(f, code.b(), code.c()));
      case SET_CELL -> new VariableNodes.Assign(f, pc, Variable.ofCell(f, code.a(), code.c()));
      case GET_UPVALUE -> new VariableNodes.Get(f, pc, Variable.ofUpvalue(f, code.b()));
      case SET_UPVALUE -> new VariableNodes.Assign(f, pc, Variable.ofUpvalue(f, code.a()));
      case CLOSURE -> new VariableNodes.NewClosure(f, pc);
      case GET_UPVALUE_FIELD, GET_INDEX, SELF -> new GetIndexNode(f, pc, origin);
      case SET_UPVALUE_FIELD, SET_INDEX -> new SetIndexNode(f, pc);
      case NEW_TABLE -> new ConstructorNodes.NewTable(f, pc);
      case SET_LIST -> new ConstructorNodes.SetList(f, pc, listSizes[code.a()]);
      case ADD -> ArithmeticNodeGen.create(f, pc, Metamethod.ADD);
      case SUBTRACT -> ArithmeticNodeGen.create(f, pc, Metamethod.SUB);
      case MULTIPLY -> ArithmeticNodeGen.create(f, pc, Metamethod.MUL);
      case MODULO -> ArithmeticNodeGen.create(f, pc, Metamethod.MOD);
      case POWER -> ArithmeticNodeGen.create(f, pc, Metamethod.POW);
      case DIVIDE -> ArithmeticNodeGen.create(f, pc, Metamethod.DIV);
      case FLOOR_DIVIDE -> ArithmeticNodeGen.create(f, pc, Metamethod.IDIV);
      case NEGATE -> ArithmeticNodeGen.create(f, pc, Metamethod.UNM);
      case BIT_AND -> BitwiseNodeGen.create(f, pc, Metamethod.BAND);
      case BIT_OR -> BitwiseNodeGen.create(f, pc, Metamethod.BOR);
      case BIT_XOR -> BitwiseNodeGen.create(f, pc, Metamethod.BXOR);
      case SHIFT_LEFT -> BitwiseNodeGen.create(f, pc, Metamethod.SHL);
      case SHIFT_RIGHT -> BitwiseNodeGen.create(f, pc, Metamethod.SHR);
      case BIT_NOT -> BitwiseNodeGen.create(f, pc, Metamethod.BNOT);
      case NOT -> new LogicNodes.Not(f, pc);
      case LENGTH -> LengthNodeGen.create(f, pc);
      case CONCAT -> new ConcatNode(f, pc);
      case JUMP -> new LogicNodes.Jump(f, pc);
      case EQUAL -> EqualNodeGen.create(f, pc);
      case LESS, LESS_EQUAL -> OrderNodeGen.create(f, pc);
      case TEST -> new LogicNodes.Test(f, pc);
      case TEST_SET -> new LogicNodes.TestSet(f, pc);
      case CALL, TAIL_CALL -> new CallNodes.Call(f, pc);
      case RETURN -> new CallNodes.Return(f, pc);
      case VARARG ->
          code.c() == Instruction.OPEN
              ? new CallNodes.Unpack(f, pc, LuaFunction.VARARGS_REGISTER)
              : new CallNodes.Varargs(f, pc);
      case PACK -> new CallNodes.Pack(f, pc);
      case UNPACK -> new CallNodes.Unpack(f, pc, ScriptNode.register(code.a()));
      case FOR_PREPARE -> ForPrepareNodeGen.create(f, pc);
      case FOR_LOOP -> ForLoopNodeGen.create(f, pc);
      case ITERATE -> new IterateNode(f, pc, next);
      case MARK_CLOSE -> new CloseNodes.Mark(f, pc);
      case CLOSE -> new CloseNodes.Close(f, pc);
    };
  }
}
