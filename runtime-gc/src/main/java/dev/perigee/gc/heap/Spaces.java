package dev.perigee.gc.heap;

import dev.perigee.gc.memory.Allocation;
import dev.perigee.gc.memory.Vm;

/**
 * The one reservation of a heap, and how it is divided.
 *
 * <pre>
 * stacks | remembered set | large | old | vm: context, slots | survivors | eden | survivors
 * </pre>
 *
 * Eden lies between the survivor spaces so that, with either of them, it forms one range.
 */
final class Spaces {
  static final int CONTEXT_BYTES = 1 << 30;
  static final long SURVIVOR_BYTES = 64 << 20;

  /** How far allocation may run without a poll. */
  static final long EDEN_BYTES = Allocation.YOUNG_RESERVE;

  final long vm;
  final Space stacks;
  final LargeSpace large;

  /** Its true top is {@link Vm#REMEMBERED_TOP}. */
  final Space remembered;

  /** Its true top is {@link Vm#ALLOCATION_TOP}. */
  final Space eden;

  /** Where eden's objects begin. Under stress it wanders, so that poison stays for a while. */
  long edenBottom;

  Space survivors;
  Space emptySurvivors;
  Space old;

  /** Where compaction puts old objects: {@link #old} itself, except under stress. */
  Space compacted;

  private final long reservation;
  private final long reservedBytes;
  private long unassigned;

  Spaces(HeapOptions options) {
    long bound = Pages.alignUp(options.maxBytes(), Pages.HUGE_PAGE);
    long fragmented = 4 * bound + (256 << 20);
    long overshot = bound + EDEN_BYTES;
    long belowVm = 2 * fragmented + (options.stressed() ? 3 : 2) * overshot;
    reservedBytes = Pages.HUGE_PAGE + belowVm + CONTEXT_BYTES + 2 * SURVIVOR_BYTES + EDEN_BYTES;
    reservation = Pages.reserve(reservedBytes);
    unassigned = Pages.alignUp(reservation, Pages.HUGE_PAGE);
    stacks = take(fragmented);
    remembered = take(overshot);
    large = new LargeSpace(take(fragmented));
    old = take(overshot);
    compacted = options.stressed() ? take(overshot) : old;
    vm = take(CONTEXT_BYTES).start;
    survivors = take(SURVIVOR_BYTES);
    eden = take(EDEN_BYTES);
    emptySurvivors = take(SURVIVOR_BYTES);
    edenBottom = eden.start;
    Vm.set(vm, Vm.ALLOCATION_TOP, edenBottom);
    Vm.set(vm, Vm.REMEMBERED_TOP, remembered.start);
  }

  private Space take(long bytes) {
    Space space = new Space(unassigned, bytes);
    unassigned += bytes;
    return space;
  }

  long edenUsed() {
    return Vm.get(vm, Vm.ALLOCATION_TOP) - edenBottom;
  }

  /** Huge pages save most page faults, but would make a heap that does little costly. */
  void preferHugePages() {
    eden.preferHugePagesAfter(0);
    survivors.preferHugePagesAfter(Pages.HUGE_PAGE);
    emptySurvivors.preferHugePagesAfter(Pages.HUGE_PAGE);
    old.preferHugePagesAfter(Pages.HUGE_PAGE);
    stacks.preferHugePagesAfter(Pages.HUGE_PAGE);
    large.space.preferHugePagesAfter(0);
  }

  void unreserve() {
    Pages.unreserve(reservation, reservedBytes);
  }
}
