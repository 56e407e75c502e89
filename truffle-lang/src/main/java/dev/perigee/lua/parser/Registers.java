package dev.perigee.lua.parser;

import dev.perigee.lua.bytecode.Opcode;
import dev.perigee.lua.bytecode.Prototype;
import java.util.ArrayList;
import java.util.List;

/** A function's registers, used as a stack: its variables lie lowest, and temporaries above. */
final class Registers {
  private static final int LIMIT = 255;

  private final Tokens tokens;
  private final Assembler code;
  private final List<Variable> declared = new ArrayList<>();

  /** The variables in scope, by register. */
  private final List<Variable> inScope = new ArrayList<>();

  /** The first unused register. Lowering it releases temporaries. */
  int free;

  /** How many registers the function needs. */
  int count;

  /** The offset of the token to blame if the registers run out. */
  int nextToken;

  Registers(Tokens tokens, Assembler code) {
    this.tokens = tokens;
    this.code = code;
  }

  /** Takes {@code more} registers and gives the first. */
  int reserve(int more) {
    if (free + more >= LIMIT) {
      throw tokens.errorNear("function or expression needs too many registers", nextToken);
    }
    return reserveBeyondLimit(more);
  }

  /** For temporaries that PUC Lua does without, which must not make a valid program fail. */
  int reserveBeyondLimit(int more) {
    free += more;
    count = Math.max(count, free);
    return free - more;
  }

  /** How many registers hold variables. */
  int level() {
    return inScope.size();
  }

  Variable variableIn(int register) {
    return inScope.get(register);
  }

  /** Begins the scope of variables whose registers have their values, and makes their cells. */
  void open(List<Variable> variables) {
    for (Variable variable : variables) {
      begin(variable);
    }
    newCells(variables);
  }

  void begin(Variable variable) {
    variable.startPc = code.pc();
    declared.add(variable);
    inScope.add(variable);
    releaseTemporaries();
  }

  /** Moves the captured ones of {@code variables} into new cells. */
  void newCells(List<Variable> variables) {
    for (Variable variable : variables) {
      if (variable.isCaptured()) {
        code.emit(Opcode.NEW_CELL, variable.register, 0, variable.captured, Assembler.NEXT_LINE);
        variable.cellPc = code.pc();
      }
    }
  }

  /** Ends at {@code pc} the scope of the variables from register {@code level} up. */
  void end(int level, int pc) {
    while (inScope.size() > level) {
      inScope.removeLast().endPc = pc;
    }
    releaseTemporaries();
  }

  void releaseTemporaries() {
    free = level();
    count = Math.max(count, free);
  }

  /**
   * An operand that has the plain value of {@code operand}: itself, unless it is the register of a
   * captured variable, which is read now into a new temporary.
   */
  int read(int operand, int line) {
    if (operand < 0 || operand >= level() || !variableIn(operand).isCaptured()) {
      return operand;
    }
    int temporary = reserveBeyondLimit(1);
    copy(temporary, variableIn(operand), line);
    return temporary;
  }

  /** Puts the value of {@code variable} in {@code target}. */
  void copy(int target, Variable variable, int line) {
    if (variable.isCaptured()) {
      code.emit(Opcode.GET_CELL, target, variable.register, variable.captured, line);
    } else {
      move(target, variable.register, line);
    }
  }

  void move(int target, int operand, int line) {
    if (target != operand) {
      code.emit(Opcode.MOVE, target, operand, 0, line);
    }
  }

  /** Describes the variables, given where {@link Assembler#finish} moved the instructions. */
  List<Prototype.Local> describe(int[] moved) {
    List<Prototype.Local> locals = new ArrayList<>(declared.size());
    for (Variable variable : declared) {
      locals.add(
          new Prototype.Local(
              variable.name,
              variable.register,
              moved[variable.startPc],
              moved[variable.endPc],
              variable.captured,
              variable.isCaptured() ? moved[variable.cellPc] : Variable.NONE));
    }
    return List.copyOf(locals);
  }
}
