package dev.perigee.jit.code;

/** Hears of each piece of machine code, on the thread that made it. */
public interface CodeListener {
  void onStub(String name, long start, int size);

  /** A guest function or a helper. */
  void onCode(MachineCode code);
}
