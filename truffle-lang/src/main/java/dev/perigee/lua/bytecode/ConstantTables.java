package dev.perigee.lua.bytecode;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the table constructors whose contents are all constant, nested constructors included.
 *
 * <p>From each {@code NEW_TABLE} it runs the straight-line code that follows on abstract registers,
 * each of which is empty, a literal, or a table of constants. A store takes its operands out of
 * their registers, so whenever all those above the table's own are empty, making that table is the
 * only thing that the code has done. The last such place ends the span. A constructor that goes on
 * with a variable therefore still has its constant beginning found.
 */
public final class ConstantTables {
  /** Weights follow the cost of each part as compiled code. A name or a list item is one store. */
  private static final int TABLE_WEIGHT = 4;

  /** These call helpers, and so make the table escape. */
  private static final int OTHER_KEY_WEIGHT = 64;

  private static final int LONG_LIST_ITEM_WEIGHT = 8;
  private static final int MAX_SHORT_LIST = 16;

  /** A lighter constructor is faster as stores, which escape analysis can also remove. */
  private static final int MAX_INLINE_WEIGHT = 120;

  private static final Constant NIL = new Constant.Nil();

  private final Prototype prototype;
  private final int[] localCounts;
  private final BitSet jumpTargets = new BitSet();
  private final BitSet filled = new BitSet();

  /** For each filled register, its literal, or null if it holds a table. */
  private final @Nullable Constant[] literals;

  private int base;
  private long weight;

  /** The instructions from {@code start} up to but excluding {@code end}; no jump enters them. */
  public record Span(int start, int end) {}

  private ConstantTables(Prototype prototype) {
    this.prototype = prototype;
    localCounts = ControlFlow.countLocals(prototype);
    literals = new Constant[prototype.registerCount()];
    for (Instruction instruction : prototype.code()) {
      if (Effects.jumps(instruction.op())) {
        jumpTargets.set(instruction.d());
      }
    }
  }

  /** The outermost spans that are worth a template, in order. */
  public static List<Span> in(Prototype prototype) {
    List<Span> spans = new ArrayList<>();
    if (prototype.fieldLists().isEmpty()) {
      return spans;
    }
    ConstantTables analysis = new ConstantTables(prototype);
    List<Instruction> code = prototype.code();
    for (int pc = 0; pc < code.size(); pc++) {
      int end = code.get(pc).op() == Opcode.NEW_TABLE ? analysis.endOf(pc) : pc;
      if (end > pc) {
        spans.add(new Span(pc, end));
        pc = end - 1;
      }
    }
    return spans;
  }

  /** The end of the span that starts here, or the start if there is none. */
  private int endOf(int start) {
    List<Instruction> code = prototype.code();
    base = code.get(start).a();
    filled.clear();
    fill(base, null);
    weight = TABLE_WEIGHT;
    int end = start;
    // Once a local is among the registers, a store no longer is the last use of its operands.
    for (int pc = start + 1;
        !jumpTargets.get(pc) && localCounts[pc] <= base && run(code.get(pc));
        pc++) {
      if (filled.length() == base + 1 && weight > MAX_INLINE_WEIGHT) {
        end = pc + 1;
      }
    }
    return end;
  }

  /** Returns whether the instruction is part of a constant constructor. */
  private boolean run(Instruction instruction) {
    int a = instruction.a();
    int b = instruction.b();
    switch (instruction.op()) {
      case NEW_TABLE -> {
        weight += TABLE_WEIGHT;
        return fill(a, null);
      }
      case MOVE -> {
        return b < 0 && fill(a, literal(b));
      }
      case LOAD_NIL -> {
        boolean known = true;
        for (int i = 0; known && i < b; i++) {
          known = fill(a + i, NIL);
        }
        return known;
      }
      case SET_INDEX -> {
        if (!isTable(a) || !take(b, a) || !take(instruction.c(), a)) {
          return false;
        }
        Constant key = literal(b);
        weight += isName(key) ? 1 : OTHER_KEY_WEIGHT;
        return isKey(key);
      }
      case SET_LIST -> {
        boolean known = isTable(a) && instruction.d() == 0;
        for (int i = 1; known && i <= b; i++) {
          known = take(a + i, a);
        }
        weight += b > MAX_SHORT_LIST ? b * LONG_LIST_ITEM_WEIGHT : b;
        return known;
      }
      default -> {
        return false;
      }
    }
  }

  private boolean fill(int register, @Nullable Constant literal) {
    if (register < base || filled.get(register)) {
      return false;
    }
    filled.set(register);
    literals[register] = literal;
    return true;
  }

  /** Uses up an operand of a store into the table in register {@code target}. */
  private boolean take(int operand, int target) {
    if (operand < 0) {
      return true;
    } else if (operand <= target || !filled.get(operand)) {
      return false;
    }
    filled.clear(operand);
    return true;
  }

  private boolean isTable(int register) {
    return filled.get(register) && literals[register] == null;
  }

  private @Nullable Constant literal(int operand) {
    return operand < 0 ? prototype.constants().get(~operand) : literals[operand];
  }

  /** Whether a key is one that a shape can hold. */
  public static boolean isName(@Nullable Constant key) {
    return key instanceof Constant.Text(String bytes)
        && bytes.length() <= Constant.MAX_SHORT_STRING;
  }

  /** Nil and NaN must raise their error in place, and a copied table would hash elsewhere. */
  private static boolean isKey(@Nullable Constant key) {
    return key != null
        && !(key instanceof Constant.Nil)
        && !(key instanceof Constant.Real(double value) && Double.isNaN(value));
  }
}
