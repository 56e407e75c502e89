package dev.perigee.lua.parser;

import dev.perigee.lua.bytecode.Opcode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Compiles assignments: first the tables and keys of the targets, then the values, then the stores
 * from right to left.
 */
final class AssignmentCompiler {
  private final Assembler code;
  private final Registers registers;
  private final ExpressionCompiler values;

  AssignmentCompiler(Assembler code, Registers registers, ExpressionCompiler values) {
    this.code = code;
    this.registers = registers;
    this.values = values;
  }

  void compile(Statement.Assign assignment) {
    List<Expr> targets = assignment.targets();
    List<Expr> sources = assignment.values();
    int line = assignment.line();
    @Nullable Element[] elements = new Element[targets.size()];
    for (int i = 0; i < elements.length; i++) {
      if (targets.get(i) instanceof Expr.Index index) {
        elements[i] = values.element(index);
      } else {
        preserve(targets.get(i), elements);
      }
    }
    int first = registers.free;
    int waiting = targets.size();
    if (sources.size() == waiting) {
      waiting--;
      for (int i = 0; i < waiting; i++) {
        values.push(sources.get(i));
      }
      if (targets.getLast() instanceof Expr.Local local) {
        assign(local.variable, sources.getLast(), line);
      } else {
        store(targets.getLast(), elements[waiting], values.operand(sources.getLast()), line);
      }
    } else {
      values.pushExactly(sources, waiting, line);
    }
    for (int i = waiting - 1; i >= 0; i--) {
      store(targets.get(i), elements[i], first + i, line);
    }
  }

  /** Makes the earlier targets that use {@code variable} use a copy, since it is stored first. */
  private void preserve(Expr variable, @Nullable Element[] elements) {
    boolean upvalue = variable instanceof Expr.Upvalue;
    int place =
        upvalue ? ((Expr.Upvalue) variable).index : ((Expr.Local) variable).variable.register;
    int copy = registers.free;
    boolean used = false;
    for (int i = 0; i < elements.length; i++) {
      Element element = elements[i];
      if (element == null || element.inUpvalue() != upvalue) {
        continue;
      }
      if (element.table() == place || element.key() == place) {
        used = true;
        int table = element.table() == place ? copy : element.table();
        elements[i] = new Element(false, table, element.key() == place ? copy : element.key());
      }
    }
    if (used) {
      values.push(variable);
    }
  }

  private void assign(Variable variable, Expr source, int line) {
    if (!variable.isCaptured()) {
      values.into(source, variable.register, line);
    } else if (ExpressionCompiler.endsInMove(source)) {
      if (!(source.bare() instanceof Expr.Local local && local.variable == variable)) {
        setCell(variable, registers.read(values.operand(source), line), line);
      }
    } else {
      // With jumps the temporary stands in for the variable, so that the same moves are made.
      boolean jumps = source.bare() instanceof Expr.Logical;
      int temporary = jumps ? registers.reserveBeyondLimit(1) : registers.free;
      values.into(source, temporary, line);
      registers.reserveBeyondLimit(jumps ? 0 : 1);
      setCell(variable, temporary, code.silentLine());
    }
  }

  private void store(Expr target, @Nullable Element element, int value, int line) {
    if (element != null) {
      values.store(element, value, line);
    } else if (target instanceof Expr.Upvalue upvalue) {
      code.emit(Opcode.SET_UPVALUE, upvalue.index, registers.read(value, line), 0, line);
    } else {
      Variable variable = ((Expr.Local) target).variable;
      if (variable.isCaptured()) {
        setCell(variable, value, line);
      } else {
        registers.move(variable.register, value, line);
      }
    }
  }

  void setCell(Variable variable, int value, int line) {
    code.emit(Opcode.SET_CELL, variable.register, value, variable.captured, line);
  }
}
