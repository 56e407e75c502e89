package dev.perigee.lua.parser;

import dev.perigee.lua.bytecode.Instruction;
import dev.perigee.lua.bytecode.Opcode;
import dev.perigee.lua.bytecode.Prototype;
import dev.perigee.lua.parser.Statement.Label;
import java.util.List;
import java.util.Objects;

/** Compiles the statements of one function. */
final class StatementCompiler {
  private final Assembler code = new Assembler();
  private final ConstantPool pool = new ConstantPool();
  private final Registers registers;
  private final ExpressionCompiler values;
  private final ConditionCompiler conditions;
  private final AssignmentCompiler assignments;

  StatementCompiler(Tokens tokens) {
    registers = new Registers(tokens, code);
    values = new ExpressionCompiler(code, registers, pool);
    conditions = values.conditions;
    assignments = new AssignmentCompiler(code, registers, values);
  }

  Prototype compile(FunctionScope function, String chunkName, int lastLine) {
    Block body = function.body;
    for (Variable parameter : function.parameters) {
      registers.begin(parameter);
    }
    code.emit(Opcode.ENTER, 0, 0, 0, function.firstLine);
    registers.newCells(function.parameters);
    statements(body.statements);
    if (body.finalLabel != null && body.finalLabel.target.isAwaited()) {
      // A jump may have skipped declarations, so their scopes cannot reach the final return.
      endScope(function.parameters.size(), body.lastLine);
      place(body.finalLabel);
    }
    returnValues(List.of(), body.lastLine);
    registers.end(0, code.pc());
    int[] moved = code.finish();
    return new Prototype(
        chunkName,
        function.firstLine,
        lastLine,
        function.parameters.size(),
        function.vararg,
        registers.count,
        code.instructions(),
        code.lines(),
        List.copyOf(pool.constants),
        List.copyOf(pool.fieldLists),
        function.capturedCount,
        List.copyOf(function.upvalues),
        registers.describe(moved),
        List.copyOf(function.children));
  }

  private void statements(List<Statement> statements) {
    for (Statement statement : statements) {
      statement(statement);
      registers.releaseTemporaries();
    }
  }

  private void statement(Statement statement) {
    if (statement instanceof Statement.Assign assignment) {
      assignments.compile(assignment);
    } else if (statement instanceof Statement.Declare declaration) {
      declare(declaration);
    } else if (statement instanceof Statement.Invoke invocation) {
      values.call(invocation.call(), Opcode.CALL, 0);
    } else if (statement instanceof Statement.Return exit) {
      returnValues(exit.values(), exit.line());
    } else if (statement instanceof Statement.If conditional) {
      conditional(conditional);
    } else if (statement instanceof Statement.DeclareFunction declaration) {
      declareFunction(declaration.variable(), declaration.function());
    } else if (statement instanceof Statement.For loop) {
      forLoop(loop);
    } else if (statement instanceof Statement.While loop) {
      whileLoop(loop);
    } else if (statement instanceof Statement.Repeat loop) {
      repeatLoop(loop);
    } else if (statement instanceof Statement.Do scope) {
      block(scope.body());
    } else if (statement instanceof Statement.Goto jump) {
      jump(Objects.requireNonNull(jump.label), jump.line);
    } else {
      place((Label) statement);
    }
  }

  private void block(Block block) {
    statements(block.statements);
    leave(block);
  }

  private void leave(Block block) {
    endScope(block.level, block.lastLine);
    if (block.finalLabel != null) {
      place(block.finalLabel);
    }
    if (block.closes) {
      code.markLine(block.lastLine);
    }
  }

  private void endScope(int level, int line) {
    int endPc = code.pc();
    closeVariables(level, line);
    registers.end(level, endPc);
  }

  private void declare(Statement.Declare declaration) {
    List<Variable> variables = declaration.variables();
    values.pushExactly(declaration.values(), variables.size(), declaration.line());
    registers.open(variables);
    markToBeClosed(variables, declaration.line());
  }

  private void declareFunction(Variable variable, Expr.Function function) {
    if (variable.isCaptured()) {
      code.loadNil(registers.reserve(1), 1, Assembler.NEXT_LINE);
      registers.newCells(List.of(variable));
      assignments.setCell(variable, values.push(function), function.endLine);
    } else {
      values.push(function);
    }
    registers.begin(variable);
  }

  private void markToBeClosed(List<Variable> variables, int line) {
    for (Variable variable : variables) {
      if (variable.toBeClosed) {
        int value = registers.read(variable.register, line);
        code.emit(Opcode.MARK_CLOSE, value, pool.indexOf(variable.name), 0, line);
      }
    }
  }

  private boolean hasToBeClosed(int level) {
    for (int register = level; register < registers.level(); register++) {
      if (registers.variableIn(register).toBeClosed) {
        return true;
      }
    }
    return false;
  }

  /** Closes the variables from register {@code level} up, the latest first. */
  private void closeVariables(int level, int line) {
    int base = registers.free;
    for (int register = registers.level() - 1; register >= level; register--) {
      if (registers.variableIn(register).toBeClosed) {
        code.emit(Opcode.CLOSE, registers.read(register, line), 0, 0, line);
        registers.free = base;
      }
    }
  }

  private void returnValues(List<Expr> results, int line) {
    boolean closing = hasToBeClosed(0);
    int first = registers.free;
    int count = 0;
    boolean open = true;
    if (results.size() == 1 && !results.getFirst().isMultiple()) {
      first = registers.read(values.register(results.getFirst(), line), line);
      count = 1;
      open = false;
    } else if (results.size() == 1 && !closing && results.getFirst() instanceof Expr.Call call) {
      values.call(call, Opcode.TAIL_CALL, Instruction.OPEN);
    } else {
      open = values.pushAll(results);
      count = registers.free - first;
    }
    if (open && closing) {
      int saved = registers.reserveBeyondLimit(1);
      code.emit(Opcode.PACK, saved, 0, 0, line);
      closeVariables(0, line);
      code.emit(Opcode.UNPACK, saved, 0, 0, line);
    } else {
      closeVariables(0, line);
    }
    code.emit(Opcode.RETURN, first, count, 0, open ? 1 : 0, line);
  }

  private void jump(Label label, int line) {
    int closingLine = line;
    if (label.target.isPlaced()) {
      if (registers.level() > label.level) {
        code.markLine(line);
      }
    } else if (noteExits(label) && hasToBeClosed(label.level)) {
      code.markLine(line);
      closingLine = label.line;
    }
    closeVariables(label.level, closingLine);
    code.jump(label.target, closingLine);
  }

  /** Tells whether a jump from here to {@code label} leaves a block that closes, and notes it. */
  private boolean noteExits(Label label) {
    for (int register = registers.level() - 1; register >= 0; register--) {
      Block block = registers.variableIn(register).block;
      if (block.depth <= label.block.depth) {
        break;
      }
      if (block.closes) {
        label.closes = true;
        return true;
      }
    }
    return false;
  }

  private void place(Label label) {
    code.place(label.target);
    if (label.closes) {
      code.markLine(label.line);
    }
  }

  private void conditional(Statement.If conditional) {
    Target done = new Target();
    Block otherwise = conditional.otherwise();
    for (Statement.Arm arm : conditional.arms()) {
      Target next = new Target();
      Block body = arm.body();
      boolean fallsOut = true;
      if (arm.opensWithBreak()) {
        fallsOut = breakIf(arm, next);
      } else {
        conditions.branch(arm.condition(), false, next);
        block(body);
      }
      if (fallsOut && (otherwise != null || arm != conditional.arms().getLast())) {
        code.jump(done, body.lastLine);
      }
      code.place(next);
    }
    if (otherwise != null) {
      block(otherwise);
    }
    code.place(done);
  }

  /**
   * Compiles {@code if condition then break}, whose condition jumps straight out of the loop, and
   * tells whether any code follows the break.
   */
  private boolean breakIf(Statement.Arm arm, Target next) {
    List<Statement> statements = arm.body().statements;
    Statement.Goto exit = (Statement.Goto) statements.getFirst();
    Label label = Objects.requireNonNull(exit.label);
    if (hasToBeClosed(label.level)) {
      conditions.branch(arm.condition(), false, next);
      jump(label, code.lastLine());
    } else {
      noteExits(label);
      conditions.branch(arm.condition(), true, label.target);
    }
    if (statements.size() == 1 && arm.body().finalLabel == null) {
      return false;
    }
    code.jump(next, exit.line);
    statements(statements.subList(1, statements.size()));
    leave(arm.body());
    return true;
  }

  private void whileLoop(Statement.While loop) {
    Target head = code.place(new Target());
    Target done = new Target();
    conditions.branch(loop.condition(), false, done);
    block(loop.body());
    code.jump(head, loop.body().lastLine);
    place(loop.exit());
    code.place(done);
  }

  private void repeatLoop(Statement.Repeat loop) {
    Block body = loop.body();
    Target head = code.place(new Target());
    statements(body.statements);
    if (body.closes) {
      Target done = new Target();
      conditions.branch(loop.condition(), true, done);
      closeVariables(body.level, body.lastLine);
      code.pinnedJump(head, body.lastLine);
      code.place(done);
    } else {
      conditions.branch(loop.condition(), false, head);
    }
    leave(body);
    place(loop.exit());
  }

  private void forLoop(Statement.For loop) {
    int base = registers.free;
    Label exit = loop.exit();
    values.pushExactly(loop.values(), loop.state().size(), loop.values().getLast().line);
    registers.open(loop.state());
    Target head = new Target();
    if (loop.numeric()) {
      code.branch(Opcode.FOR_PREPARE, base, 0, 0, exit.target, loop.doLine());
      code.place(head);
    } else {
      markToBeClosed(loop.state(), loop.doLine());
      code.place(head);
      code.branch(Opcode.ITERATE, base, 0, loop.variables().size(), exit.target, loop.stepLine());
    }
    registers.open(loop.variables());
    block(loop.body());
    if (loop.numeric()) {
      code.branch(Opcode.FOR_LOOP, base, 0, 0, head, loop.stepLine());
    } else {
      code.jump(head, code.lastLine());
    }
    code.place(exit.target);
    endScope(base, exit.line);
    place(exit);
  }
}
