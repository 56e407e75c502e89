package dev.perigee.jit.code;

import dev.perigee.jit.ir.VirtualLayout;

/** How to get one value of an interpreter frame. It is the same at every site that uses it. */
public sealed interface Source {
  /** An integer, a float or a word that is no reference. */
  record Constant(long bits) implements Source {}

  /** The object in the slot at this offset from the context block. */
  record Slot(int offset) implements Source {}

  /** A value of the compiled code: in a register if the site says so, else in its frame slot. */
  record Value(int number) implements Source {}

  /** The word for an integer; a wide one is allocated on recovery. */
  record BoxedInteger(Source integer) implements Source {}

  /** The word for a float. */
  record BoxedFloat(Source bits) implements Source {}

  /** A removed allocation. Fields may lead back to it, so it is compared by identity. */
  final class Virtual implements Source {
    private final VirtualLayout layout;
    private final Source[] fields;

    /** The caller fills in the fields afterwards. */
    public Virtual(VirtualLayout layout, Source[] fields) {
      this.layout = layout;
      this.fields = fields;
    }

    public VirtualLayout layout() {
      return layout;
    }

    public Source field(int index) {
      return fields[index];
    }
  }
}
