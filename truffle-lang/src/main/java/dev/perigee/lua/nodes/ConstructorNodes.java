package dev.perigee.lua.nodes;

import com.oracle.truffle.api.CompilerDirectives;
import com.oracle.truffle.api.CompilerDirectives.CompilationFinal;
import dev.perigee.gc.stack.Frame;
import dev.perigee.jit.guest.HeapConstant;
import dev.perigee.jit.guest.Transfer;
import dev.perigee.lua.bytecode.Instruction;
import dev.perigee.lua.heap.ArrayPart;
import dev.perigee.lua.heap.Lists;
import dev.perigee.lua.heap.Shape;
import dev.perigee.lua.heap.Shapes;
import dev.perigee.lua.heap.Tables;
import dev.perigee.lua.heap.ValueLists;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.runtime.ScriptFunction;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Table constructors. Their named fields are ordinary stores to a table that has the shape. */
final class ConstructorNodes {
  private ConstructorNodes() {}

  static final class NewTable extends ResultNode {
    @CompilationFinal private @Nullable Shape shape;

    NewTable(ScriptFunction function, int pc) {
      super(function, pc);
    }

    @Override
    public int execute(long vm, long frame) {
      if (shape == null) {
        CompilerDirectives.transferToInterpreterAndInvalidate();
        shape = findShape();
      }
      if (CompilerDirectives.inInterpreter()) {
        shape.family().countTable();
      }
      return deliver(frame, Tables.allocate(vm, shape.slot(), shape.family().inlineCount()));
    }

    private Shape findShape() {
      List<HeapConstant> keys = new ArrayList<>();
      for (int constant : function.prototype().fieldLists().get(code().c())) {
        keys.add(function.string(constant));
      }
      Shapes shapes = function.context().space().shapes();
      Shape found = shapes.forConstructor(keys);
      function.retain(shapes.record(found));
      return found;
    }
  }

  static final class SetList extends ScriptNode {
    private static final int OCCUPIED = 1;

    private final int table;
    private final RegisterList items;
    private final int before;
    private final int expected;

    /** The one kind of array that has suited every list so far, or 0 before the first. */
    @CompilationFinal private int kind;

    SetList(ScriptFunction function, int pc, int expected) {
      super(function, pc);
      Instruction code = code();
      table = register(code.a());
      items = new RegisterList(table + 1, code.b(), code.d() == 1);
      before = code.c();
      this.expected = expected;
    }

    @Override
    public boolean takesValues() {
      return items.open();
    }

    @Override
    public int execute(long vm, long frame) {
      long target = Frame.get(frame, table);
      if (!Values.isTable(target)) {
        CompilerDirectives.transferToInterpreter();
        throw Failures.index(function, pc, target, false);
      }
      items.pass(vm, frame);
      long count = Transfer.count(vm);
      boolean inline = CompilerDirectives.inInterpreter() || ValueLists.isUnrolled(count);
      if (inline && before == 0 && count > 0 && !hasEntered(OCCUPIED)) {
        if (Lists.isFresh(vm, target)) {
          Lists.fill(vm, target, kindFor(vm));
          return pc + 1;
        }
        enter(OCCUPIED);
      }
      Lists.append(vm, target, before, expected);
      return pc + 1;
    }

    private int kindFor(long vm) {
      int known = kind;
      if (known != 0 && Lists.allFit(vm, known)) {
        return known;
      }
      CompilerDirectives.transferToInterpreterAndInvalidate();
      kind = known == 0 ? Lists.kindFor(vm) : ArrayPart.VALUES;
      return kind;
    }
  }
}
