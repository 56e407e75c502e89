package dev.perigee.jit.guest;

import com.oracle.truffle.api.CompilerDirectives;
import com.oracle.truffle.api.CompilerDirectives.CompilationFinal;
import com.oracle.truffle.api.nodes.Node;

/** A node that records which of its paths have run, each as one bit, so that only those compile. */
public abstract class ProfiledNode extends Node {
  @CompilationFinal private int paths;

  /** Marks a path; in compiled code, one that has never run is a guard. */
  protected final void enter(int path) {
    if ((paths & path) == 0) {
      CompilerDirectives.transferToInterpreterAndInvalidate();
      paths |= path;
    }
  }

  protected final boolean hasEntered(int path) {
    return (paths & path) != 0;
  }

  /** Lets compiled code skip the test for a path that has never run, if a later guard covers it. */
  protected final boolean mayEnter(int path) {
    return CompilerDirectives.inInterpreter() || hasEntered(path);
  }
}
