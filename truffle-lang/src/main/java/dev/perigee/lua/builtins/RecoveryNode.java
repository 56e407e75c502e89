package dev.perigee.lua.builtins;

import dev.perigee.gc.memory.Word;
import dev.perigee.gc.stack.Frame;
import dev.perigee.jit.guest.InstructionNode;
import dev.perigee.lua.heap.Metamethod;
import dev.perigee.lua.heap.Roots;
import dev.perigee.lua.nodes.CallSite;
import dev.perigee.lua.nodes.CloseNodes;
import dev.perigee.lua.nodes.MetamethodLookup;
import dev.perigee.lua.runtime.BuiltinFunction;
import dev.perigee.lua.runtime.Protection;
import org.jspecify.annotations.Nullable;

/**
 * Instruction {@link Protection#RECOVERY}: closes, one call at a time, the values marked since the
 * frame was armed. An error in one of them lands here again, as the new error.
 */
abstract class RecoveryNode extends InstructionNode {
  private final BuiltinFunction function;
  @Child private @Nullable MetamethodLookup close;
  @Child private CallSite site;

  RecoveryNode(BuiltinFunction function) {
    this.function = function;
    site = new CallSite(function, Protection.RECOVERY, false);
  }

  abstract int finish(long vm, long frame);

  @Override
  public final int execute(long vm, long frame) {
    long list = Roots.get(vm, Roots.TO_CLOSE);
    if (list == Word.NIL || list == Frame.get(frame, Protection.TO_CLOSE)) {
      return finish(vm, frame);
    } else if (close == null) {
      close = new MetamethodLookup(function, Metamethod.CLOSE);
    }
    return CloseNodes.closeLatest(vm, frame, Frame.get(frame, Protection.ERROR), close, site);
  }

  @Override
  public final int resume(long vm, long frame) {
    return execute(vm, frame);
  }
}
