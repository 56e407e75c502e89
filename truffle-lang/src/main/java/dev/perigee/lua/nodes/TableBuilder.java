package dev.perigee.lua.nodes;

import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.HeapConstant;
import dev.perigee.jit.guest.Transfer;
import dev.perigee.lua.bytecode.ConstantTables;
import dev.perigee.lua.bytecode.Instruction;
import dev.perigee.lua.heap.Lists;
import dev.perigee.lua.heap.ObjectSpace;
import dev.perigee.lua.heap.Shape;
import dev.perigee.lua.heap.Tables;
import dev.perigee.lua.heap.Templates;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.runtime.ScriptFunction;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Carries out a constant constructor straight from its bytecode, with the raw operations that its
 * nodes would use, so that borders and the order of {@code next} come out the same.
 */
final class TableBuilder {
  private final ScriptFunction function;
  private final ConstantTables.Span span;
  private final long vm;
  private final ObjectSpace space;
  private final Set<Shape> retained = new HashSet<>();

  /**
   * Elsewhere each constructor with no names has a shape of its own. Nested ones share this one,
   * since the rows of a matrix are read by the same code.
   */
  private @Nullable Shape nameless;

  /** The names and the shape of the latest record, which the next is likely to repeat. */
  private int[] lastNames = {};

  private @Nullable Shape lastShape;

  TableBuilder(ScriptFunction function, ConstantTables.Span span) {
    this.function = function;
    this.span = span;
    vm = function.context().vm();
    space = function.context().space();
  }

  /** A table for Lua. */
  long table() {
    return build(false);
  }

  /** A table for {@link Templates#copy}. */
  long template() {
    return build(true);
  }

  private long build(boolean template) {
    List<Instruction> code = function.prototype().code();
    long[] registers = new long[function.prototype().registerCount()];
    int[] listSizes = new int[registers.length];
    for (int pc = span.start(); pc < span.end(); pc++) {
      Instruction instruction = code.get(pc);
      int a = instruction.a();
      switch (instruction.op()) {
        case NEW_TABLE -> {
          registers[a] = allocate(shapeOf(instruction), template);
          listSizes[a] = instruction.b();
        }
        case MOVE -> registers[a] = valueOf(instruction.b(), registers);
        case LOAD_NIL -> Arrays.fill(registers, a, a + instruction.b(), Word.NIL);
        case SET_LIST -> {
          for (int i = 0; i < instruction.b(); i++) {
            Transfer.set(vm, i, adopt(registers[a], registers[a + 1 + i], template));
          }
          Transfer.setCount(vm, instruction.b());
          Lists.append(vm, registers[a], instruction.c(), listSizes[a]);
        }
        default -> {
          long key = keyOf(instruction.b(), registers[a], registers);
          long value = valueOf(instruction.c(), registers);
          Tables.set(vm, registers[a], key, adopt(registers[a], value, template));
        }
      }
    }
    return registers[code.get(span.start()).a()];
  }

  private Shape shapeOf(Instruction newTable) {
    int[] names = function.prototype().fieldLists().get(newTable.c());
    if (names.length == 0) {
      nameless = nameless != null ? nameless : find(names);
      return nameless;
    }
    if (lastShape == null || !Arrays.equals(names, lastNames)) {
      lastShape = find(names);
      lastNames = names;
    }
    return lastShape;
  }

  private Shape find(int[] names) {
    Shape shape = ConstructorNodes.shapeFor(function, names);
    if (retained.add(shape)) {
      function.retain(space.shapes().record(shape));
    }
    return shape;
  }

  /** Copies are as large as their template, so its family has to stop learning. */
  private long allocate(Shape shape, boolean template) {
    if (template) {
      shape.family().settle();
    } else {
      shape.family().countTable();
    }
    return Tables.allocate(vm, shape.slot(), shape.family().inlineCount());
  }

  private long adopt(long table, long value, boolean template) {
    if (template && Values.isTable(value)) {
      Templates.noteNestedTable(vm, table);
    }
    return value;
  }

  /** A name gets a field, until the table has so many that it is a dictionary. */
  private long keyOf(int operand, long table, long[] registers) {
    if (operand >= 0
        || !ConstantTables.isName(function.prototype().constants().get(~operand))
        || space.shapes().of(table).isOpen()) {
      return valueOf(operand, registers);
    }
    HeapConstant name = function.literal(~operand);
    space.shapes().prepareField(table, name);
    return name.get(vm);
  }

  /** Wide integers skip the pool: most end up unboxed, and the copies share the other boxes. */
  private long valueOf(int operand, long[] registers) {
    if (operand >= 0) {
      return registers[operand];
    }
    long value = space.literals().create(function.prototype().constants().get(~operand));
    return Values.isString(value) && !Values.isShortString(value)
        ? space.literals().pooled(value).get(vm)
        : value;
  }
}
