package dev.perigee.lua.bytecode;

import static dev.perigee.lua.bytecode.Verifier.require;

import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Proves that, on every path, each live register is initialized, and holds a value, a tuple or a
 * certain variable's cell as its reader expects.
 *
 * <p>It is a forward dataflow with a state at each jump target. Where paths disagree a register
 * becomes unusable, and it never recovers, so a fault can be reported as soon as it is seen.
 */
final class RegisterContents {
  private static final char UNUSABLE = 0;
  private static final char VALUE = 1;
  private static final char TUPLE = 2;
  private static final char FIRST_CELL = 3;

  private final Prototype function;
  private final ControlFlow flow;
  private final char[] @Nullable [] atTarget;
  private final BitSet pending = new BitSet();
  private final BitSet scratch = new BitSet();

  /** For each register, the instructions at which the debug library takes it to hold a cell. */
  private final BitSet[] declaredCells;

  private RegisterContents(Prototype function) {
    this.function = function;
    flow = ControlFlow.of(function);
    atTarget = new char[function.code().size()][];
    declaredCells = new BitSet[function.registerCount()];
    Arrays.setAll(declaredCells, _ -> new BitSet(0));
    for (Prototype.Local local : function.locals()) {
      if (local.captured() >= 0 && local.cellPc() < local.endPc()) {
        declaredCells[local.register()].set(local.cellPc(), local.endPc());
      }
    }
  }

  /** For a function whose operands are in range. */
  static void check(Prototype function) {
    RegisterContents contents = new RegisterContents(function);
    contents.solve();
    contents.checkTemplates();
  }

  private void solve() {
    reach(0, new char[function.registerCount()]);
    for (int pc = 0; pc >= 0; pc = pending.nextSetBit(0)) {
      pending.clear(pc);
      walk(pc, atTarget[pc].clone());
    }
  }

  private void walk(int start, char[] state) {
    int pc = start;
    do {
      Instruction instruction = function.code().get(pc);
      checkLive(pc, state);
      checkReads(pc, state);
      if (Effects.jumps(instruction.op())) {
        char[] taken = state.clone();
        write(pc, true, taken);
        reach(instruction.d(), taken);
      }
      if (!Effects.fallsThrough(instruction.op())) {
        return;
      }
      write(pc++, false, state);
    } while (!flow.isJumpTarget(pc));
    reach(pc, state);
  }

  private void reach(int pc, char[] state) {
    char[] known = atTarget[pc];
    if (known == null) {
      atTarget[pc] = state;
      pending.set(pc);
      return;
    }
    for (int r = 0; r < known.length; r++) {
      if (known[r] != state[r] && known[r] != UNUSABLE) {
        known[r] = UNUSABLE;
        pending.set(pc);
      }
    }
  }

  private void checkLive(int pc, char[] state) {
    BitSet live = flow.liveBefore(pc);
    for (int r = live.nextSetBit(0); r >= 0; r = live.nextSetBit(r + 1)) {
      require(state[r] != UNUSABLE, "use of an unset register");
      require(state[r] != TUPLE || !declaredCells[r].get(pc), "scope");
    }
  }

  private void checkReads(int pc, char[] state) {
    Instruction instruction = function.code().get(pc);
    switch (instruction.op()) {
      case GET_CELL -> expect(state, instruction.b(), cell(instruction.c()));
      case SET_CELL -> {
        expect(state, instruction.a(), cell(instruction.c()));
        expect(state, instruction.b(), VALUE);
      }
      case UNPACK -> expect(state, instruction.a(), TUPLE);
      case CLOSURE -> {
        for (Prototype.Upvalue upvalue : function.children().get(instruction.b()).upvalues()) {
          expect(state, upvalue.register(), cell(upvalue.index()));
        }
      }
      default -> {
        scratch.clear();
        Effects.addReads(function, pc, scratch);
        for (int r = scratch.nextSetBit(0); r >= 0; r = scratch.nextSetBit(r + 1)) {
          expect(state, r, VALUE);
        }
      }
    }
  }

  /** A negative operand names no register. */
  private static void expect(char[] state, int operand, char content) {
    require(operand < 0 || state[operand] == content, "kind of register");
  }

  private static char cell(int captured) {
    return (char) (FIRST_CELL + captured);
  }

  private void write(int pc, boolean jumping, char[] state) {
    Instruction instruction = function.code().get(pc);
    char content =
        switch (instruction.op()) {
          case NEW_CELL -> cell(instruction.c());
          case PACK -> TUPLE;
          // A loop that ends gives up its variables without storing to them.
          case ITERATE -> jumping ? UNUSABLE : VALUE;
          default -> VALUE;
        };
    scratch.clear();
    Effects.addWrites(function, pc, jumping, scratch);
    for (int r = scratch.nextSetBit(0); r >= 0; r = scratch.nextSetBit(r + 1)) {
      state[r] = content;
    }
    if (instruction.op() == Opcode.CONCAT) {
      Arrays.fill(state, instruction.a() + 1, instruction.a() + instruction.b(), UNUSABLE);
    }
  }

  /** A template stands for a whole span of instructions, but sets only the table's register. */
  private void checkTemplates() {
    for (ConstantTables.Span span : ConstantTables.in(function)) {
      BitSet skipped = flow.writtenIn(span.start(), span.end() - 1);
      skipped.clear(function.code().get(span.start()).a());
      require(!skipped.intersects(flow.liveBefore(span.end())), "use of an unset register");
    }
  }
}
