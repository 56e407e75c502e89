package dev.perigee.lua.polyglot;

import com.oracle.truffle.api.interop.InteropException;
import com.oracle.truffle.api.interop.InteropLibrary;
import com.oracle.truffle.api.interop.UnsupportedMessageException;

/** The function that {@code pairs} returns for a host value. It keeps its own place. */
final class ForeignIteration extends Foreign {
  private static final InteropLibrary INTEROP = InteropLibrary.getUncached();

  private final Object owner;
  private final Over over;
  private long count;

  private enum Over {
    ENTRIES,
    ELEMENTS,
    MEMBERS
  }

  private ForeignIteration(Object iterator, Object owner, Over over) {
    super(iterator, null);
    this.owner = owner;
    this.over = over;
  }

  static ForeignIteration of(Object object) throws UnsupportedMessageException {
    if (INTEROP.hasHashEntries(object)) {
      return new ForeignIteration(INTEROP.getHashEntriesIterator(object), object, Over.ENTRIES);
    } else if (INTEROP.hasIterator(object)) {
      return new ForeignIteration(INTEROP.getIterator(object), object, Over.ELEMENTS);
    } else if (INTEROP.isIterator(object)) {
      return new ForeignIteration(object, object, Over.ELEMENTS);
    }
    Object names = INTEROP.getIterator(INTEROP.getMembers(object));
    return new ForeignIteration(names, object, Over.MEMBERS);
  }

  @Override
  Object call(Object[] arguments) throws InteropException {
    InteropLibrary interop = calls();
    while (interop.hasIteratorNextElement(object())) {
      Object next = interop.getIteratorNextElement(object());
      Object key =
          switch (over) {
            case ENTRIES -> interop.readArrayElement(next, 0);
            case ELEMENTS -> ++count;
            case MEMBERS -> INTEROP.asString(next);
          };
      // A nil key would end the loop.
      if (!INTEROP.isNull(key)) {
        Object value =
            switch (over) {
              case ENTRIES -> interop.readArrayElement(next, 1);
              case ELEMENTS -> next;
              case MEMBERS -> INTEROP.readMember(owner, (String) key);
            };
        return new ValueArray(new Object[] {key, value});
      }
    }
    return Nil.INSTANCE;
  }
}
