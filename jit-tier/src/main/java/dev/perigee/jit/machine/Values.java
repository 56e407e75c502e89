package dev.perigee.jit.machine;

import dev.perigee.jit.ir.Type;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * The values of a machine function, by number. Each has one definition and a home in memory: a
 * frame slot for a variable, a pool entry for a constant, its slot for a heap constant.
 */
public final class Values {
  /** Only variables have live ranges; the others can be had anywhere. */
  public enum Kind {
    VARIABLE,
    CONSTANT,
    SLOT,
    CONTEXT
  }

  public static final int CONTEXT = 0;

  /** The base of a pointer into an object that never moves. */
  public static final int NO_BASE = -1;

  /** The base of a pointer that has not been analysed, which must not meet a safepoint. */
  static final int UNKNOWN_BASE = -2;

  private Kind[] kinds = new Kind[64];
  private Type[] types = new Type[64];

  /** A constant's bits, a slot's offset or a pointer's base. */
  private long[] details = new long[64];

  private int count;
  private final Map<Long, Integer> integers = new HashMap<>();
  private final Map<Long, Integer> floats = new HashMap<>();
  private final Map<Long, Integer> slots = new HashMap<>();

  Values() {
    add(Kind.CONTEXT, Type.INT, 0);
  }

  public int count() {
    return count;
  }

  public int create(Type type) {
    return add(Kind.VARIABLE, type, UNKNOWN_BASE);
  }

  public int create(Sort sort) {
    return create(sort == Sort.FLOAT ? Type.FLOAT : Type.INT);
  }

  /** The number of a tree that has no operands. */
  public int ofLeaf(Tree leaf) {
    if (leaf.is(Operator.VALUE)) {
      return (int) leaf.immediate();
    } else if (leaf.is(Operator.SLOT)) {
      return pooled(slots, Kind.SLOT, Type.VALUE, leaf.immediate());
    }
    return leaf.sort == Sort.FLOAT
        ? pooled(floats, Kind.CONSTANT, Type.FLOAT, leaf.immediate())
        : pooled(integers, Kind.CONSTANT, Type.INT, leaf.immediate());
  }

  public Kind kind(int value) {
    return kinds[value];
  }

  public Type type(int value) {
    return types[value];
  }

  public boolean isVariable(int value) {
    return kinds[value] == Kind.VARIABLE;
  }

  /** Whether it takes a float register, as a vector does too. */
  public boolean isFloat(int value) {
    return types[value] == Type.FLOAT || isVector(value);
  }

  public boolean isVector(int value) {
    return types[value] == Type.VECTOR;
  }

  /** A constant's bits or a slot's offset. */
  public long bits(int value) {
    return details[value];
  }

  /** The variable that a pointer at a safepoint moves with, or {@link #NO_BASE}. */
  public int base(int value) {
    if (types[value] != Type.POINTER) {
      return NO_BASE;
    }
    if (details[value] == UNKNOWN_BASE) {
      throw new IllegalArgumentException("a pointer with no base is live at a safepoint");
    }
    return (int) details[value];
  }

  /** Whether it is a pointer for which {@link #base} has an answer. */
  public boolean hasBase(int value) {
    return types[value] == Type.POINTER && details[value] != UNKNOWN_BASE;
  }

  void setBase(int pointer, int base) {
    details[pointer] = base;
  }

  private int pooled(Map<Long, Integer> pool, Kind kind, Type type, long bits) {
    Integer value = pool.get(bits);
    if (value == null) {
      value = add(kind, type, bits);
      pool.put(bits, value);
    }
    return value;
  }

  private int add(Kind kind, Type type, long detail) {
    if (count == kinds.length) {
      kinds = Arrays.copyOf(kinds, 2 * count);
      types = Arrays.copyOf(types, 2 * count);
      details = Arrays.copyOf(details, 2 * count);
    }
    kinds[count] = kind;
    types[count] = type;
    details[count] = detail;
    return count++;
  }
}
