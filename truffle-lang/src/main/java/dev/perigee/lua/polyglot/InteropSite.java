package dev.perigee.lua.polyglot;

import com.oracle.truffle.api.CompilerDirectives;
import com.oracle.truffle.api.frame.VirtualFrame;
import com.oracle.truffle.api.interop.InteropLibrary;
import com.oracle.truffle.api.nodes.RootNode;

/** One place that sends interop messages. Once it is in steady use, it gets inline caches. */
final class InteropSite {
  private static final int USES_BEFORE_CACHING = 16;
  private static final int RECEIVER_KINDS = 3;

  private InteropLibrary library = InteropLibrary.getUncached();
  private int uses;

  InteropLibrary library() {
    if (uses < USES_BEFORE_CACHING && ++uses == USES_BEFORE_CACHING) {
      library = new Parent().library;
    }
    return library;
  }

  /** A cached library works only under a root. */
  private static final class Parent extends RootNode {
    @Child
    private InteropLibrary library =
        insert(InteropLibrary.getFactory().createDispatched(RECEIVER_KINDS));

    Parent() {
      super(null);
    }

    @Override
    public Object execute(VirtualFrame frame) {
      throw CompilerDirectives.shouldNotReachHere();
    }
  }
}
