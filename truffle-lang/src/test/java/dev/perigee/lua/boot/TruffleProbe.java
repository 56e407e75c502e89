package dev.perigee.lua.boot;

import com.oracle.truffle.api.nodes.RootNode;
import java.lang.foreign.MemorySegment;
import org.graalvm.polyglot.Context;

/** Does each thing that would make the JDK or Truffle print a warning. */
final class TruffleProbe {
  private TruffleProbe() {}

  @SuppressWarnings("restricted")
  public static void main(String[] arguments) {
    Boot.silenceTruffleWarnings();
    System.out.println(MemorySegment.NULL.reinterpret(1).byteSize());
    System.out.println(RootNode.createConstantNode(2).getCallTarget().call());
    try (Context context = Context.create()) {
      System.out.println(context.asValue(3).asInt());
    }
  }
}
