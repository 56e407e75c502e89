package dev.perigee.lua.lib.table;

import com.oracle.truffle.api.CompilerDirectives;
import dev.perigee.gc.memory.Region;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.HeapConstant;
import dev.perigee.jit.guest.Transfer;
import dev.perigee.lua.builtins.BuiltinNode;
import dev.perigee.lua.heap.Fields;
import dev.perigee.lua.heap.Regions;
import dev.perigee.lua.heap.Shape;
import dev.perigee.lua.heap.Shapes;
import dev.perigee.lua.heap.Tables;
import dev.perigee.lua.nodes.ListFiller;
import dev.perigee.lua.nodes.ValueProfile;
import dev.perigee.lua.runtime.BuiltinFunction;
import java.util.List;

/** {@code pack}, which makes its table as the constructor {@code {n = count, ...}} would. */
final class PackNode extends BuiltinNode {
  private final Shape shape;
  private final int location;
  private final Region region;
  private final ValueProfile counts = new ValueProfile();
  @Child private ListFiller filler = new ListFiller();

  PackNode(BuiltinFunction function) {
    super(function);
    HeapConstant key = literal("n");
    Shapes shapes = context.space().shapes();
    shape = shapes.forConstructor(List.of(key));
    function.retain(shapes.record(shape));
    location = shape.locationOf(key.slot());
    region = Regions.FIELD.withPart(key.slot());
  }

  @Override
  public boolean isRepeatable() {
    return true;
  }

  @Override
  public int execute(long vm, long frame) {
    counts.ofCount(vm);
    if (CompilerDirectives.inInterpreter()) {
      shape.family().countTable();
    }
    long table = Tables.allocate(vm, shape.slot(), shape.family().inlineCount());
    long count = Word.ofInteger(vm, Transfer.count(vm));
    filler.append(vm, table, 0, 0);
    Fields.store(vm, table, location, count, region);
    return result(vm, table);
  }
}
