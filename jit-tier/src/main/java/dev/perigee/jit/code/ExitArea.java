package dev.perigee.jit.code;

import dev.perigee.gc.memory.Vm;
import dev.perigee.jit.ir.Access;

/** The JIT's part of the context block: what native code leaves there when it exits. */
public final class ExitArea {
  public static final int MAX_REGISTERS = 64;
  public static final int MAX_ARGUMENTS = 32;

  /** The native stack pointer of guest functions, which is the same in all of them. */
  public static final int NATIVE_STACK = Vm.JIT_FIELDS;

  public static final int FRAME = NATIVE_STACK + Long.BYTES;

  /** Where the code that left would go on; after a Java exit this may be in a helper. */
  public static final int RESUME = FRAME + Long.BYTES;

  /** The size of the saved helper frames. */
  public static final int HELPER_BYTES = RESUME + Long.BYTES;

  /** Which {@link JavaCall} of the code at {@link #RESUME} is wanted. */
  public static final int JAVA_CALL = HELPER_BYTES + Long.BYTES;

  public static final int RESULT = JAVA_CALL + Long.BYTES;

  /** The last random number of code that tests have made to fail its guards. */
  public static final int DICE = RESULT + Long.BYTES;

  private static final int ARGUMENTS = DICE + Long.BYTES;
  private static final int REGISTERS = ARGUMENTS + MAX_ARGUMENTS * Long.BYTES;

  /** A copy of the native stack below {@link #NATIVE_STACK}, innermost word first. */
  public static final int HELPER_FRAMES = REGISTERS + MAX_REGISTERS * Long.BYTES;

  public static final int MAX_HELPER_BYTES = Vm.LANGUAGE_TABLES - HELPER_FRAMES;

  private ExitArea() {}

  public static int argument(int index) {
    return ARGUMENTS + index * Long.BYTES;
  }

  /**
   * Where native code spills a vector. No vector lives through an exit, so the helper frames' room
   * is free, and guest frames stay small.
   */
  public static int vectorSpill(int index) {
    int offset = index * Access.Width.VECTOR.bytes();
    if (offset + Access.Width.VECTOR.bytes() > MAX_HELPER_BYTES) {
      throw new IllegalArgumentException("no room to spill a vector");
    }
    return HELPER_FRAMES + offset;
  }

  public static int register(int number) {
    return REGISTERS + number * Long.BYTES;
  }

  /** Where the guest function that left would go on: the outermost helper's return address. */
  public static long guestAddress(long vm) {
    int bytes = (int) Vm.get(vm, HELPER_BYTES);
    return Vm.get(vm, bytes == 0 ? RESUME : HELPER_FRAMES + bytes - Long.BYTES);
  }
}
