package dev.perigee.lua.polyglot;

import com.oracle.truffle.api.interop.InteropLibrary;
import com.oracle.truffle.api.interop.StopIterationException;
import com.oracle.truffle.api.interop.TruffleObject;
import com.oracle.truffle.api.library.ExportLibrary;
import com.oracle.truffle.api.library.ExportMessage;
import java.util.Arrays;

/** Iterates over a copy of a table's entries, so the host may change the table meanwhile. */
@ExportLibrary(InteropLibrary.class)
final class Entries implements TruffleObject {
  private final Object[] keysAndValues;
  private int next;

  Entries(Object[] keysAndValues) {
    this.keysAndValues = keysAndValues;
  }

  @ExportMessage
  boolean isIterator() {
    return true;
  }

  @ExportMessage
  boolean hasIteratorNextElement() {
    return next < keysAndValues.length;
  }

  @ExportMessage
  Object getIteratorNextElement() throws StopIterationException {
    if (!hasIteratorNextElement()) {
      throw StopIterationException.create();
    }
    next += 2;
    return new ValueArray(Arrays.copyOfRange(keysAndValues, next - 2, next));
  }
}
