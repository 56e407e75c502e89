package dev.perigee.lua.heap;

import dev.perigee.gc.heap.Heap;
import dev.perigee.gc.heap.HeapClient;
import dev.perigee.gc.heap.HeapOptions;
import dev.perigee.gc.heap.WeakVisitor;
import dev.perigee.gc.memory.Header;
import dev.perigee.gc.memory.Memory;
import dev.perigee.gc.memory.Word;
import java.util.SplittableRandom;
import java.util.function.LongUnaryOperator;

/** One context's heap with Lua's objects in it: what the collector needs to know of Lua. */
public final class ObjectSpace implements HeapClient {
  private final Heap heap;
  private final long vm;
  private final Stacks stacks;
  private final Constants constants;
  private final Literals literals;
  private final StringTable youngStrings;
  private final StringTable oldStrings;
  private final Shapes shapes;
  private boolean hasWeakTables;
  private boolean youngStringsUpdated;
  private boolean oldStringsUpdated;

  /** The roots that the running program has. */
  public interface Stacks {
    /** As {@link HeapClient#updateRoots}. */
    void updateRoots(LongUnaryOperator relocate, boolean full);
  }

  public ObjectSpace(HeapOptions options, Stacks stacks) {
    this.stacks = stacks;
    heap = new Heap(options, this);
    vm = heap.vm();
    Roots.clear(vm);
    Memory.storeLong(vm, Roots.HASH_SEED, newHashSeed(vm), Regions.LOOKUP);
    youngStrings = new StringTable(heap, Roots.YOUNG_STRINGS);
    oldStrings = new StringTable(heap, Roots.OLD_STRINGS);
    constants = new Constants(heap);
    literals = new Literals(vm, constants);
    Roots.set(vm, Roots.EMPTY_ARRAY, Vectors.ofNils(vm, Header.VALUES, 1, Regions.VALUE_ELEMENT));
    Roots.set(vm, Roots.CHARACTERS, Strings.characterTable(vm));
    for (LuaType type : LuaType.values()) {
      Roots.set(vm, Roots.TYPE_NAMES + type.ordinal() * Long.BYTES, Strings.of(vm, type.text()));
    }
    for (Metamethod metamethod : Metamethod.values()) {
      long key = Strings.of(vm, "__" + metamethod.event());
      constants.of(key);
      Roots.set(vm, Roots.METAMETHOD_NAMES + metamethod.ordinal() * Long.BYTES, key);
    }
    shapes = new Shapes(heap, constants);
    Roots.set(vm, Roots.GLOBALS, Tables.create(vm));
    Roots.set(vm, Roots.REGISTRY, Tables.create(vm));
    shapes.watch(Roots.get(vm, Roots.GLOBALS));
  }

  /** Odd, since it also serves as a multiplier. */
  private static long newHashSeed(long vm) {
    return new SplittableRandom(vm + System.nanoTime()).nextLong() | 1;
  }

  public static ObjectSpace of(long vm) {
    return (ObjectSpace) Heap.of(vm).client();
  }

  public Heap heap() {
    return heap;
  }

  public Stacks stacks() {
    return stacks;
  }

  public Constants constants() {
    return constants;
  }

  public Literals literals() {
    return literals;
  }

  public Shapes shapes() {
    return shapes;
  }

  /** Whether a full collection has ever met a weak table. */
  public boolean hasWeakTables() {
    return hasWeakTables;
  }

  StringTable youngStrings() {
    return youngStrings;
  }

  @Override
  public void updateRoots(LongUnaryOperator relocate, boolean full) {
    if (full) {
      Roots.set(vm, Roots.PATTERNS, Word.NIL);
    }
    Roots.update(vm, relocate);
    stacks.updateRoots(relocate, full);
  }

  @Override
  public void updateWeakRoots(LongUnaryOperator survivor, boolean full) {
    youngStrings.update(survivor);
    youngStringsUpdated = true;
    if (full) {
      oldStrings.update(survivor);
      oldStringsUpdated = true;
    }
  }

  /** Must follow every call that may have collected, before any string is made. */
  public void finishCollection() {
    if (oldStringsUpdated) {
      oldStrings.repair(oldStrings, true);
      Fields.forgetAll(vm);
    }
    if (youngStringsUpdated) {
      youngStrings.repair(oldStrings, oldStringsUpdated);
    }
    oldStringsUpdated = false;
    youngStringsUpdated = false;
  }

  @Override
  public boolean isValueLike(long object) {
    return Header.kind(object) <= Kind.LONG_STRING;
  }

  /** A metatable can gain its {@code __mode} after it is set. */
  @Override
  public boolean hasBecomeWeak(long object) {
    return Values.isTable(object)
        && Metamethod.MODE.in(vm, Values.ownMetatable(object)) != Word.NIL;
  }

  @Override
  public void describeWeak(long table, WeakVisitor visitor) {
    long mode = Metamethod.MODE.of(vm, table);
    String letters = Values.isString(mode) ? Strings.toJava(mode) : "";
    boolean keys = letters.indexOf('k') >= 0;
    boolean values = letters.indexOf('v') >= 0;
    hasWeakTables |= keys || values;
    long hash = HashPart.of(table);
    if ((keys || values) && hash != Word.NIL) {
      visitor.weakPairs(hash, Header.BODY, HashPart.size(hash), keys, values);
    }
    if (values) {
      describeWeakValues(table, visitor);
    }
  }

  private void describeWeakValues(long table, WeakVisitor visitor) {
    if (ArrayPart.kind(table) == ArrayPart.VALUES && ArrayPart.capacity(table) > 0) {
      visitor.weakValues(ArrayPart.array(table), Header.BODY, ArrayPart.length(table) + 1);
    }
    long inlineCount = (Heap.sizeOf(table) - Tables.INLINE_FIELDS) / Long.BYTES;
    visitor.weakValues(table, Tables.INLINE_FIELDS, inlineCount);
    long overflow = Tables.overflow(table);
    if (overflow != Word.NIL) {
      visitor.weakValues(overflow, (int) Vectors.offsetOf(1), Header.length(overflow) - 1);
    }
  }
}
