package dev.perigee.lua.parser;

import dev.perigee.lua.bytecode.Instruction;
import dev.perigee.lua.bytecode.Opcode;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Compiles expressions for their values.
 *
 * <p>A local is an operand in place: its register is read only by the instruction that consumes it.
 * For a captured one that takes a {@link Registers#read} just before that instruction.
 */
final class ExpressionCompiler {
  private static final int ITEMS_PER_FLUSH = 50;

  final ConditionCompiler conditions;

  private final Assembler code;
  private final Registers registers;
  private final ConstantPool pool;

  ExpressionCompiler(Assembler code, Registers registers, ConstantPool pool) {
    this.code = code;
    this.registers = registers;
    this.pool = pool;
    conditions = new ConditionCompiler(code, registers, this);
  }

  /** Evaluates {@code expr} into a new temporary. */
  int push(Expr expr) {
    return push(expr, expr.line);
  }

  private int push(Expr expr, int line) {
    into(expr, registers.free, line);
    registers.nextToken = expr.nextToken;
    return registers.reserve(1);
  }

  /** A register for {@code expr}: a local's own, or a new temporary. */
  int register(Expr expr, int line) {
    return expr.bare() instanceof Expr.Local local ? local.variable.register : push(expr, line);
  }

  /** A constant or a {@link #register} for {@code expr}. */
  int operand(Expr expr) {
    return expr instanceof Expr.Literal literal
        ? pool.operand(literal.value)
        : register(expr, expr.line);
  }

  /** Pushes {@code values}, and tells whether the last was left open instead. */
  boolean pushAll(List<Expr> values) {
    for (int i = 0; i < values.size(); i++) {
      Expr value = values.get(i);
      if (i == values.size() - 1 && value.isMultiple()) {
        expand(value, Instruction.OPEN);
        return true;
      }
      push(value);
    }
    return false;
  }

  /** Evaluates all of {@code values}, and leaves exactly {@code count} in new temporaries. */
  void pushExactly(List<Expr> values, int count, int line) {
    int end = registers.free + count;
    for (int i = 0; i < values.size(); i++) {
      Expr value = values.get(i);
      if (i == values.size() - 1 && value.isMultiple()) {
        expand(value, Math.max(end - registers.free, 0));
      } else {
        push(value);
      }
    }
    int missing = end - registers.free;
    if (missing > 0) {
      code.loadNil(registers.reserve(missing), missing, line);
    }
    registers.free = end;
  }

  /** Pushes {@code count} values of a call or of {@code ...}, or leaves them all open. */
  void expand(Expr multiple, int count) {
    if (multiple instanceof Expr.Call call) {
      call(call, Opcode.CALL, count);
    } else {
      code.emit(Opcode.VARARG, registers.free, 0, count, ((Expr.Vararg) multiple).ownLine);
    }
    registers.nextToken = multiple.nextToken;
    registers.reserve(Math.max(count, 0));
  }

  /** Calls at the first free register, which stays free. */
  void call(Expr.Call call, Opcode op, int resultCount) {
    int base = registers.free;
    if (call.method == null) {
      push(call.left);
    } else {
      int line = call.left.line;
      int receiver = registers.read(register(call.left, line), line);
      registers.free = base;
      code.emit(Opcode.SELF, registers.reserve(2), receiver, pool.operand(call.method), line);
    }
    boolean open = pushAll(call.arguments);
    code.emit(op, base, registers.free - base - 1, resultCount, open ? 1 : 0, call.ownLine);
    registers.free = base;
  }

  /**
   * Evaluates {@code expr} into {@code target}, which is in use or else the first free register.
   * Only the last instruction on each path writes a target that is in use, so {@code expr} may read
   * it.
   *
   * @param line where the value is moved, if that takes an instruction of its own
   */
  void into(Expr expr, int target, int line) {
    int base = registers.free;
    if (expr instanceof Expr.Literal literal) {
      if (literal.value == null) {
        code.loadNil(target, 1, line);
      } else {
        registers.move(target, pool.operand(literal.value), line);
      }
    } else if (expr instanceof Expr.Local local) {
      registers.copy(target, local.variable, line);
    } else if (expr instanceof Expr.Upvalue upvalue) {
      code.emit(Opcode.GET_UPVALUE, target, upvalue.index, 0, upvalue.line);
    } else if (expr instanceof Expr.Link link) {
      computeLeft(link);
      link(link, target, line);
    } else if (expr instanceof Expr.Group group) {
      into(group.inner, target, line);
    } else if (ConditionCompiler.needsJumps(expr)) {
      conditions.into(expr, target, line);
    } else if (expr instanceof Expr.Unary unary) {
      int operand = registers.read(register(unary.operand, unary.operand.line), unary.ownLine);
      code.emit(unary.op, target, operand, 0, unary.ownLine);
    } else if (expr instanceof Expr.Vararg vararg) {
      code.emit(Opcode.VARARG, target, 0, 1, vararg.ownLine);
    } else {
      build(expr);
      registers.move(target, base, line);
    }
    registers.free = base;
  }

  /** Whether {@link #into} ends in a move when its target is not the first free register. */
  static boolean endsInMove(Expr expr) {
    Expr bare = expr.bare();
    return bare instanceof Expr.Literal
        || bare instanceof Expr.Local
        || bare instanceof Expr.Call
        || bare instanceof Expr.Table
        || bare instanceof Expr.Function
        || bare instanceof Expr.Concat;
  }

  /** Evaluates the table and the key of {@code index}, without accessing the element. */
  Element element(Expr.Index index) {
    if (index.left instanceof Expr.Upvalue upvalue) {
      int key = key(index.key);
      return index.key instanceof Expr.Literal literal && literal.isFieldName()
          ? new Element(true, upvalue.index, key)
          : new Element(false, push(upvalue), key);
    }
    int table = register(index.left, index.left.line);
    return new Element(false, table, key(index.key));
  }

  /** Stores the operand {@code value} in {@code element}. */
  void store(Element element, int value, int line) {
    int base = registers.free;
    int table = element.inUpvalue() ? element.table() : registers.read(element.table(), line);
    int key = registers.read(element.key(), line);
    Opcode op = element.inUpvalue() ? Opcode.SET_UPVALUE_FIELD : Opcode.SET_INDEX;
    code.emit(op, table, key, registers.read(value, line), line);
    registers.free = base;
  }

  private int key(Expr key) {
    if (key instanceof Expr.Literal literal && !Immediates.fitsKey(literal)) {
      code.markLine(key.line);
    }
    return operand(key);
  }

  /** Evaluates the chain below {@code top} from its far end, with no recursion along it. */
  private void computeLeft(Expr.Link top) {
    if (!(top.left instanceof Expr.Link next && next.left instanceof Expr.Link)) {
      return;
    }
    List<Expr.Link> chain = new ArrayList<>();
    for (Expr expr = top; expr instanceof Expr.Link link; expr = link.left) {
      chain.add(link);
    }
    int base = registers.free;
    for (int i = chain.size() - 1; i > 0; i--) {
      Expr.Link link = chain.get(i);
      link(link, base, link.line);
      registers.free = base;
      Expr computed = new Expr.Computed();
      computed.line = link.line;
      computed.nextToken = link.nextToken;
      chain.get(i - 1).left = computed;
    }
  }

  private void link(Expr.Link link, int target, int line) {
    if (link instanceof Expr.Index index) {
      Element element = element(index);
      int table =
          element.inUpvalue() ? element.table() : registers.read(element.table(), link.line);
      Opcode op = element.inUpvalue() ? Opcode.GET_UPVALUE_FIELD : Opcode.GET_INDEX;
      code.emit(op, target, table, registers.read(element.key(), link.line), link.line);
    } else if (link instanceof Expr.Call call) {
      call(call, Opcode.CALL, 1);
      registers.move(target, registers.free, line);
    } else if (link instanceof Expr.Binary binary) {
      binary(binary, target);
    } else {
      conditions.into(link, target, line);
    }
  }

  private void binary(Expr.Binary binary, int target) {
    int left = operand(binary.left);
    if (left < 0 && !Immediates.isNumeral(binary.left)) {
      code.markLine(binary.left.line);
    }
    int right = operand(binary.right);
    if (needsLoading(binary.op, binary.right, false)
        || (Immediates.isNumeral(binary.left) && needsLoading(binary.op, binary.left, true))) {
      code.markLine(binary.right.line);
    }
    int line = binary.ownLine;
    code.emit(binary.op, target, registers.read(left, line), registers.read(right, line), line);
  }

  private static boolean needsLoading(Opcode op, Expr operand, boolean onTheLeft) {
    return operand instanceof Expr.Literal literal
        && !Immediates.fitsArithmetic(op, literal, onTheLeft);
  }

  /** Compiles what can only be made in the first free register. */
  private void build(Expr expr) {
    if (expr instanceof Expr.Function function) {
      code.emit(Opcode.CLOSURE, registers.reserve(1), function.child, 0, function.endLine);
    } else if (expr instanceof Expr.Table table) {
      table(table);
    } else if (expr instanceof Expr.Concat concat) {
      concat(concat);
    }
  }

  private void concat(Expr.Concat first) {
    int base = push(first.left);
    Expr.Concat last = first;
    while (last.right.bare() instanceof Expr.Concat next) {
      push(next.left);
      last = next;
    }
    push(last.right);
    code.emit(Opcode.CONCAT, base, registers.free - base, 0, last.ownLine);
  }

  private void table(Expr.Table table) {
    int base = registers.reserve(1);
    List<Expr.Table.Field> fields = table.fields;
    boolean open =
        !fields.isEmpty()
            && fields.getLast().key() == null
            && fields.getLast().value().isMultiple();
    List<Expr.Table.Field> fixed = open ? fields.subList(0, fields.size() - 1) : fields;
    newTable(base, fixed, table.openingLine);
    int stored = 0;
    for (Expr.Table.Field field : fixed) {
      Expr key = field.key();
      Expr value = field.value();
      if (key != null) {
        int top = registers.free;
        store(new Element(false, base, key(key)), operand(value), value.line);
        registers.free = top;
      } else if (push(value) == base + ITEMS_PER_FLUSH) {
        code.emit(Opcode.SET_LIST, base, ITEMS_PER_FLUSH, stored, value.line);
        stored += ITEMS_PER_FLUSH;
        registers.free = base + 1;
      }
    }
    int waiting = registers.free - base - 1;
    if (open) {
      expand(fields.getLast().value(), Instruction.OPEN);
    }
    if (open || waiting > 0) {
      code.emit(Opcode.SET_LIST, base, waiting, stored, open ? 1 : 0, table.closingLine);
    }
  }

  private void newTable(int register, List<Expr.Table.Field> fields, int line) {
    int itemCount = 0;
    Set<Integer> names = new LinkedHashSet<>();
    for (Expr.Table.Field field : fields) {
      if (field.key() == null) {
        itemCount++;
      } else if (field.key() instanceof Expr.Literal key && key.isFieldName()) {
        names.add(pool.indexOf(key.value));
      }
    }
    int[] fieldList = new int[names.size()];
    int count = 0;
    for (int name : names) {
      fieldList[count++] = name;
    }
    code.emit(Opcode.NEW_TABLE, register, itemCount, pool.fieldLists.size(), line);
    pool.fieldLists.add(fieldList);
  }
}
