package dev.perigee.lua.nodes;

import com.oracle.truffle.api.CompilerDirectives;
import com.oracle.truffle.api.CompilerDirectives.CompilationFinal;
import dev.perigee.gc.stack.Frame;
import dev.perigee.jit.guest.HeapConstant;
import dev.perigee.lua.bytecode.Instruction;
import dev.perigee.lua.heap.Shape;
import dev.perigee.lua.heap.Shapes;
import dev.perigee.lua.heap.Tables;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.runtime.ScriptFunction;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Table constructors. Their named fields are ordinary stores to a table that has the shape. */
final class ConstructorNodes {
  private ConstructorNodes() {}

  /** The shape for a list of field names, which the caller has to keep alive. */
  static Shape shapeFor(ScriptFunction function, int[] names) {
    List<HeapConstant> keys = new ArrayList<>();
    for (int i = 0; i < Math.min(names.length, Shapes.MAX_INLINE); i++) {
      keys.add(function.literal(names[i]));
    }
    return function.context().space().shapes().forConstructor(keys);
  }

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
      Shape found = shapeFor(function, function.prototype().fieldLists().get(code().c()));
      function.retain(function.context().space().shapes().record(found));
      return found;
    }
  }

  static final class SetList extends ScriptNode {
    private final int table;
    private final RegisterList items;
    private final int before;
    private final int expected;

    @Child private ListFiller filler = new ListFiller();

    SetList(ScriptFunction function, int pc, int expected) {
      super(function, pc);
      Instruction code = code();
      table = register(code.a());
      items = new RegisterList(table + 1, code.b(), code.d() == 1);
      before = code.c();
      this.expected = expected;
    }

    @Override
    public boolean isRepeatable() {
      return true;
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
        return Failures.index(function, pc, target, false);
      }
      items.pass(vm, frame);
      filler.append(vm, target, before, expected);
      return pc + 1;
    }
  }
}
