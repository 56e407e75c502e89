package dev.perigee.lua.lib.base;

import dev.perigee.gc.heap.Heap;
import dev.perigee.gc.memory.Word;
import dev.perigee.lua.builtins.Call;
import dev.perigee.lua.builtins.JavaBuiltin;
import dev.perigee.lua.heap.ValueLists;

/**
 * One context's {@code collectgarbage}. There is one collector, so the mode and the step multiplier
 * only decide what an explicit step does.
 */
final class CollectorControl implements JavaBuiltin {
  private static final int KILOBYTE = 1024;

  /** What the smallest step pays towards a full collection, at the default multiplier. */
  private static final long STEP_BYTES = 64 * KILOBYTE;

  /**
   * In generational mode, Lua's one step clears young weak entries and finalizes young objects.
   * Here only a full collection does, so a step pays for a whole one unless the heap is large.
   */
  private static final long GENERATIONAL_STEP_BYTES = 128 * STEP_BYTES;

  private static final int DEFAULT_MULTIPLIER = 100;

  /** Lua keeps these parameters in a byte, in units of four. */
  private static final int PARAMETER_MASK = 0xFF << 2;

  private String mode = "generational";
  private int pause = 200;
  private int multiplier = DEFAULT_MULTIPLIER;
  private long paidBytes;

  @Override
  public String name() {
    return "COLLECTGARBAGE";
  }

  @Override
  public void call(Call call) {
    String option = call.text(0, "collect");
    Heap heap = call.context().heap();
    if (call.context().safepoints().isFinalizing()) {
      call.push(Word.NIL);
      return;
    }
    switch (option) {
      case "collect" -> {
        collect(call, true);
        call.pushInteger(0);
      }
      case "stop", "restart" -> {
        heap.setAutomatic(option.equals("restart"));
        call.pushInteger(0);
      }
      case "count" -> call.pushFloat((double) programBytes(call) / KILOBYTE);
      case "isrunning" -> call.push(heap.isAutomatic());
      case "step" -> call.push(step(call, (int) call.integer(1, 0)));
      case "setpause" -> {
        call.pushInteger(pause);
        setPause(heap, call.integer(1, 0));
      }
      case "setstepmul" -> {
        call.pushInteger(multiplier);
        multiplier = (int) call.integer(1, 0) & PARAMETER_MASK;
      }
      case "incremental", "generational" -> changeMode(call, option);
      default -> throw call.badArgument(0, "invalid option '" + option + "'");
    }
  }

  /** Without machine code, so that compiling changes nothing that the program sees. */
  private static long programBytes(Call call) {
    return call.context().heap().usedBytes() - call.context().jit().codeBytes();
  }

  private void setPause(Heap heap, long percent) {
    pause = (int) percent & PARAMETER_MASK;
    heap.setPause(pause);
  }

  private void changeMode(Call call, String next) {
    long first = call.integer(1, 0);
    long second = call.integer(2, 0);
    if (next.equals("incremental")) {
      call.integer(3, 0);
      setPause(call.context().heap(), first == 0 ? pause : first);
      multiplier = second == 0 ? multiplier : (int) second & PARAMETER_MASK;
    }
    call.push(mode);
    mode = next;
  }

  /**
   * Steps are minor collections until they have paid for a full one, which ends the cycle. So a
   * program that steps often does work in proportion to its steps, not to its heap.
   */
  private boolean step(Call call, int kilobytes) {
    long bytes = Math.max(STEP_BYTES, (long) kilobytes * KILOBYTE);
    paidBytes +=
        mode.equals("generational")
            ? Math.max(bytes, GENERATIONAL_STEP_BYTES)
            : bytes * Math.max(1, multiplier) / DEFAULT_MULTIPLIER;
    boolean endsCycle = paidBytes >= programBytes(call);
    collect(call, endsCycle);
    return endsCycle;
  }

  private void collect(Call call, boolean fully) {
    paidBytes = fully ? 0 : paidBytes;
    call.context().safepoints().collect(fully);
    ValueLists.set(call.vm());
  }
}
