package dev.perigee.jit.passes;

import dev.perigee.gc.memory.Word;
import dev.perigee.jit.ir.Graph;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * Generates what a dynamic language compiles to: checked arithmetic, tables that alias and escape,
 * conditions held in registers, method dispatch, loops and calls, on the heap of a {@link World}.
 * Each register and field has a usual type, so that most checks pass, and now and then another.
 */
final class RandomPrograms {
  private static final int FLOAT = 2;
  private static final int ANY = 5;
  private static final int REGISTERS = 6;
  private static final String SHAPE = "[u32 shape:4]";
  private static final String FIELD = "[value field:5]";
  private static final String[] INTEGER_OPERATIONS = {
    "add", "add", "subtract", "multiply", "and", "or", "xor", "shift_left", "shift_right_unsigned"
  };

  private final Random random;
  private final ProgramText out;
  private final String[] registers;

  private record Breaks(String label, List<ProgramText.Edge> edges) {}

  private final List<Breaks> loops = new ArrayList<>();

  private RandomPrograms(long seed, boolean stepping) {
    out = new ProgramText(REGISTERS, stepping);
    registers = out.registers;
    random = new Random(seed * 0x9E37_79B9_7F4A_7C15L);
  }

  static Graph graph(long seed, boolean stepping) {
    return new RandomPrograms(seed, stepping).function();
  }

  private Graph function() {
    registers[0] = out.value("incoming #2");
    registers[FLOAT] = out.value("incoming #3");
    registers[3] = out.value("incoming #4");
    registers[4] = out.value("incoming #5");
    registers[1] = "" + Word.ofSmallInteger(random.nextInt(4));
    registers[ANY] = "" + Word.NIL;
    statements(3, 4 + random.nextInt(8));
    out.line("return 3, " + integer() + ", " + any() + ", " + any());
    return out.parse();
  }

  private void statements(int depth, int count) {
    for (int i = 0; i < count; i++) {
      out.capture(out.name());
      switch (random.nextInt(depth > 0 ? 24 : 17)) {
        case 0, 1 -> assign(random.nextInt(2), arithmetic());
        case 2 -> assign(FLOAT, floatArithmetic());
        case 3, 4, 5 -> assign(3 + random.nextInt(2), construct());
        case 6, 7, 8 -> load();
        case 9, 10, 11 -> store();
        case 12 -> registers[ANY] = any();
        case 13 -> assign(3 + random.nextInt(2), table());
        case 14 -> call();
        case 15 -> reshape();
        case 16 -> leave();
        case 17, 18, 19 -> choose(condition(), () -> body(depth), () -> body(depth));
        case 20 -> decideLater(depth);
        case 21 -> dispatch(depth);
        default -> loop(depth);
      }
    }
  }

  private void body(int depth) {
    statements(depth - 1, random.nextInt(4));
  }

  private void assign(int register, String value) {
    registers[random.nextInt(40) == 0 ? random.nextInt(REGISTERS) : register] = value;
  }

  private String integer() {
    return random.nextInt(4) == 0
        ? "" + Word.ofSmallInteger(random.nextInt(7) - 2)
        : registers[random.nextInt(2)];
  }

  private String table() {
    return random.nextInt(6) == 0 ? World.TABLE : registers[3 + random.nextInt(2)];
  }

  private String any() {
    return random.nextInt(5) == 0
        ? "" + (Word.NIL + random.nextInt(3))
        : registers[random.nextInt(REGISTERS)];
  }

  private String unboxed(String type, String word) {
    out.check(out.value("is_" + type, word));
    return out.value("unbox_" + type, word);
  }

  private String number() {
    return unboxed("integer", integer());
  }

  private String arithmetic() {
    String operation = INTEGER_OPERATIONS[random.nextInt(INTEGER_OPERATIONS.length)];
    return out.value("box_integer", out.value(operation, number(), number()));
  }

  private String floatArithmetic() {
    String other = random.nextBoolean() ? "0.5" : out.value("int_to_float", number());
    String operation = random.nextBoolean() ? "float_add" : "float_subtract";
    return out.value("box_float", out.value(operation, unboxed("float", registers[FLOAT]), other));
  }

  private String checkedTable() {
    String table = table();
    out.check(out.value("is_reference", table));
    String shape = out.value("load" + SHAPE, table, 4);
    out.check(random.nextInt(4) == 0 ? out.value("equal", shape, 1) : out.value("below", 0, shape));
    return table;
  }

  /** What field 0, 1 or 2 usually holds. */
  private String contentOf(int field) {
    return field == 0 ? integer() : field == 1 ? table() : any();
  }

  private void put(String table, Object offset, String value) {
    out.line("store" + FIELD + " " + table + ", " + offset + ", " + value + " #1");
  }

  private String construct() {
    String table = out.value("allocate", 40);
    long[] header = {World.TABLE_KIND, 0, 0, 5};
    for (int i = 0; i < header.length; i++) {
      out.line("store[u8 fixed] " + table + ", " + i + ", " + header[i]);
    }
    out.line("store" + SHAPE + " " + table + ", 4, 1");
    out.line("store[i64 fixed] " + table + ", 8, 0");
    for (int field = 0; field < 3; field++) {
      put(table, 16 + 8 * field, "" + Word.NIL);
    }
    for (int field = 0; field < 2 + random.nextInt(2); field++) {
      put(table, 16 + 8 * field, field > 0 && random.nextInt(8) == 0 ? table : contentOf(field));
    }
    return table;
  }

  /** The offset of field 0 or 2. */
  private String variableOffset() {
    return out.value("add", out.value("multiply", out.value("and", number(), 1), 16), 16);
  }

  private void load() {
    int field = random.nextInt(3);
    Object offset = field == 2 && random.nextInt(3) == 0 ? variableOffset() : 16 + 8 * field;
    String value = out.value("load" + FIELD, checkedTable(), offset);
    if (field < 2 && random.nextBoolean()) {
      out.check(out.value("xor", out.value("equal", value, Word.NIL), 1));
    }
    assign(field == 2 ? ANY : 3 * field + random.nextInt(2), value);
  }

  private void store() {
    int field = random.nextInt(3);
    Object offset = field == 0 && random.nextInt(4) == 0 ? variableOffset() : 16 + 8 * field;
    put(checkedTable(), offset, contentOf(field));
  }

  private void reshape() {
    out.line("store" + SHAPE + " " + checkedTable() + ", 4, " + (random.nextInt(4) == 0 ? 2 : 1));
  }

  private void call() {
    String argument = random.nextBoolean() ? integer() : table();
    if (random.nextBoolean()) {
      out.withState("call_routine[\"touch\" native 0x20] " + argument);
    } else {
      out.withState("call 0, " + Word.NIL + ", 1, " + argument);
      registers[ANY] = out.value("incoming #2");
    }
  }

  private String condition() {
    String condition =
        switch (random.nextInt(9)) {
          case 0, 1 -> out.value("less", number(), number());
          case 2 -> out.value(random.nextBoolean() ? "equal" : "below", number(), number());
          case 3 -> out.value("below", Word.FALSE, any());
          case 4 -> out.value("equal", any(), Word.NIL + random.nextInt(3));
          case 5 -> out.value("equal", checkedTable(), any());
          case 6 -> out.value("equal", out.value("load" + SHAPE, checkedTable(), 4), 1);
          case 7 -> out.value(random.nextBoolean() ? "is_float" : "is_integer", any());
          default -> out.value("is_reference", any());
        };
    return random.nextInt(3) == 0 ? out.value("xor", condition, 1) : condition;
  }

  private void choose(String condition, Runnable whenTrue, Runnable whenFalse) {
    String first = out.name();
    String second = out.name();
    String merge = out.name();
    String[] before = registers.clone();
    out.branch(condition, first, second);
    out.start(first);
    whenTrue.run();
    ProgramText.Edge edge = out.jump(merge);
    out.start(second, before);
    whenFalse.run();
    out.merge(merge, List.of(edge, out.jump(merge)));
  }

  /** Breaks out of a loop, or reaches code that has never run on one side of a branch or both. */
  private void leave() {
    String away = out.name();
    String on = out.name();
    if (loops.isEmpty() && random.nextInt(4) != 0) {
      return;
    }
    out.branch(condition(), away, on);
    out.start(away);
    if (loops.isEmpty()) {
      String[] before = registers.clone();
      registers[0] = arithmetic();
      out.capture(away);
      if (random.nextBoolean()) {
        out.check(condition());
        out.capture(on);
      }
      out.deoptimize();
      out.start(on, before);
    } else {
      Breaks breaks = loops.get(random.nextInt(loops.size()));
      breaks.edges().add(out.jump(breaks.label()));
      out.start(on);
    }
  }

  /** As {@code local c = a and b; if c then}. */
  private void decideLater(int depth) {
    choose(
        condition(),
        () -> choose(condition(), () -> registers[ANY] = any(), () -> body(depth)),
        () -> registers[ANY] = "" + Word.FALSE);
    statements(0, random.nextInt(2));
    out.capture(out.name());
    choose(out.value("below", Word.FALSE, registers[ANY]), () -> body(depth), () -> body(depth));
  }

  private void dispatch(int depth) {
    choose(condition(), () -> registers[ANY] = World.FIRST, () -> registers[ANY] = World.SECOND);
    String descriptor = out.value("load[u32 fixed]", registers[ANY], 4);
    choose(out.value("equal", descriptor, 7), () -> body(depth), () -> body(depth));
  }

  private void loop(int depth) {
    String head = out.name();
    String body = out.name();
    String done = out.name();
    String counter = out.name();
    String next = out.name();
    out.capture(head);
    out.withState("checkpoint");
    ProgramText.Edge entry = out.jump(head);
    ProgramText.Header header = out.open(head);
    out.line(counter + " = phi 0, " + next);
    out.capture(head);
    out.withState("poll");
    out.branch(out.value("less", counter, random.nextInt(4)), body, done);
    out.start(done);
    Breaks breaks = new Breaks(out.name(), new ArrayList<>());
    breaks.edges().add(out.jump(breaks.label()));
    out.start(body);
    loops.add(breaks);
    statements(depth - 1, 1 + random.nextInt(5));
    loops.removeLast();
    out.line(next + " = add " + counter + ", 1");
    out.close(header, List.of(entry, out.jump(head)));
    out.merge(breaks.label(), breaks.edges());
  }
}
