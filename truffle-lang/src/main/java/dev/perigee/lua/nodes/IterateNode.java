package dev.perigee.lua.nodes;

import com.oracle.truffle.api.nodes.ExplodeLoop;
import dev.perigee.gc.memory.Word;
import dev.perigee.gc.stack.Frame;
import dev.perigee.lua.heap.ArrayPart;
import dev.perigee.lua.heap.Closures;
import dev.perigee.lua.heap.Traversal;
import dev.perigee.lua.heap.ValueLists;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.runtime.Builtin;
import dev.perigee.lua.runtime.ScriptFunction;

/**
 * The head of a generic loop. Over {@code next} it makes no call, and keeps a position in the table
 * as its control value, so that no key has to be looked up again.
 */
final class IterateNode extends BranchNode {
  private static final int TRAVERSAL = SUBCLASS_PATH;
  private static final int CALL = SUBCLASS_PATH << 1;
  private static final int ARRAY_STEP = SUBCLASS_PATH << 2;
  private static final int OTHER_STEP = SUBCLASS_PATH << 3;

  /** Sets positions apart from the light userdata that a program can have. */
  private static final long FIRST_POSITION = Word.ofToken(1L << 44);

  private final int iterator;
  private final int variableCount;
  private final int nextFunction;
  private final RegisterList arguments;
  private final CaseProfile kinds = new CaseProfile();
  @Child private CallSite site;
  @Child private Receiver variables;

  IterateNode(ScriptFunction function, int pc, Builtin next) {
    super(function, pc);
    iterator = register(code().a());
    variableCount = code().c();
    nextFunction = function.context().function(next).slot();
    arguments = new RegisterList(iterator + 1, 2, false);
    site = new CallSite(function, pc, false);
    variables = new Receiver(iterator + 4, variableCount);
  }

  @Override
  public int execute(long vm, long frame) {
    long callee = Frame.get(frame, iterator);
    long table = Frame.get(frame, iterator + 1);
    long control = Frame.get(frame, iterator + 2);
    if (Word.isReference(callee)
        && Closures.function(callee) == nextFunction
        && Values.isTable(table)) {
      long position = control == Word.NIL ? Traversal.START : control - FIRST_POSITION >>> 3;
      if (control == Word.NIL || Word.isToken(control) && control >= FIRST_POSITION) {
        enter(TRAVERSAL);
        return step(vm, frame, table, position, kinds.of(ArrayPart.kind(table)));
      }
    }
    enter(CALL);
    return site.call(vm, frame, callee, arguments);
  }

  private int step(long vm, long frame, long table, long position, int kind) {
    if (mayEnter(ARRAY_STEP) && Word.below(position, ArrayPart.length(table))) {
      long value = ArrayPart.get(vm, table, kind, position + 1);
      if (value != Word.NIL) {
        enter(ARRAY_STEP);
        return visit(frame, position + 1, Word.ofInteger(vm, position + 1), value);
      }
    }
    enter(OTHER_STEP);
    long next = Traversal.advance(vm, table, position);
    if (next == Traversal.END) {
      return jump();
    }
    return visit(frame, next, Traversal.keyAt(vm, table, next), Traversal.valueAt(vm, table, next));
  }

  @ExplodeLoop
  private int visit(long frame, long position, long key, long value) {
    Frame.set(frame, iterator + 2, FIRST_POSITION + (position << 3));
    Frame.set(frame, iterator + 4, key);
    for (int i = 1; i < variableCount; i++) {
      Frame.set(frame, iterator + 4 + i, i == 1 ? value : Word.NIL);
    }
    return goOn();
  }

  @Override
  public int resume(long vm, long frame) {
    long first = ValueLists.at(vm, 0);
    if (first == Word.NIL) {
      return jump();
    }
    variables.receive(vm, frame);
    Frame.set(frame, iterator + 2, first);
    return goOn();
  }
}
