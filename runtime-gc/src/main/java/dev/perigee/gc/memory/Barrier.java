package dev.perigee.gc.memory;

/**
 * The slow half of the write barrier, which the back end mirrors in a stub.
 *
 * <p>Old objects lie below the context block and young ones above it, so the fast half is two
 * signed comparisons with the context's address. Some floats pass it too and are dropped here.
 */
final class Barrier {
  private Barrier() {}

  /** Runs before the store. A slot that already holds a young reference is already listed. */
  static void remember(long vm, long slot, long word) {
    long previous = Memory.loadLong(slot, 0, Region.RAW);
    if (!Word.isReference(word) || previous >= vm && Word.isReference(previous)) {
      return;
    }
    long top = Vm.get(vm, Vm.REMEMBERED_TOP);
    Memory.storeLong(top, 0, slot, Region.RAW);
    Vm.set(vm, Vm.REMEMBERED_TOP, top + Long.BYTES);
    if (top >= Vm.get(vm, Vm.REMEMBERED_LIMIT)) {
      Vm.requestSafepoint(vm);
    }
  }
}
