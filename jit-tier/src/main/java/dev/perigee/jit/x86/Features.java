package dev.perigee.jit.x86;

import static dev.perigee.jit.x86.Operand.register;

import com.github.icedland.iced.x86.Code;
import dev.perigee.jit.code.CodeCache;
import dev.perigee.jit.code.NativeCalls;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The extensions that code may use beyond SSE4.1, which it always needs. */
record Features(boolean avx, boolean bmi2, boolean lzcnt, VectorWidth vectors) {
  static final Features BASELINE = new Features(false, false, false, VectorWidth.SSE);

  private static final int SSE41 = 1 << 19;
  private static final int OSXSAVE_AND_AVX = 3 << 27;
  private static final int VECTOR_STATE_SAVED = 6;
  private static final int AVX512_STATE_SAVED = 0xE0;
  private static final int AVX2 = 1 << 5;
  private static final int AVX512_F_AND_DQ = 3 << 16;

  /** Marks the processors that do not lower their clock much for the widest vectors. */
  private static final int AVX512_VBMI2 = 1 << 6;

  private static final int BMI2 = 1 << 8;
  private static final int LZCNT = 1 << 5;
  private static final int STRUCTURED_LEAF = 7;
  private static final long EXTENDED_LEAF = 0x8000_0001L;

  /** Asks the processor; null if it is below the baseline. */
  static @Nullable Features ofHost(CodeCache cache) {
    MemorySegment inEcx = probe(cache, Code.CPUID, Registers.RCX);
    long basic = ask(inEcx, 1);
    if ((basic & SSE41) == 0) {
      return null;
    }
    boolean hasAvx = (basic & OSXSAVE_AND_AVX) == OSXSAVE_AND_AVX;
    long saved = hasAvx ? ask(probe(cache, Code.XGETBV, Registers.RAX), 0) : 0;
    boolean avx = (saved & VECTOR_STATE_SAVED) == VECTOR_STATE_SAVED;
    long structured =
        ask(probe(cache, Code.CPUID, Registers.RAX), 0) >= STRUCTURED_LEAF
            ? ask(probe(cache, Code.CPUID, Registers.RBX), STRUCTURED_LEAF)
            : 0;
    VectorWidth vectors = VectorWidth.SSE;
    if (avx && (structured & AVX2) != 0) {
      boolean wide =
          (saved & AVX512_STATE_SAVED) == AVX512_STATE_SAVED
              && (structured & AVX512_F_AND_DQ) == AVX512_F_AND_DQ
              && (ask(inEcx, STRUCTURED_LEAF) & AVX512_VBMI2) != 0;
      vectors = wide ? VectorWidth.AVX512 : VectorWidth.AVX2;
    }
    boolean lzcnt = (ask(inEcx, EXTENDED_LEAF) & LZCNT) != 0;
    return new Features(avx, (structured & BMI2) != 0, lzcnt, vectors);
  }

  /** One encoding of a vector instruction; the two kinds must not be mixed. */
  int pick(int legacy, int vex) {
    return avx ? vex : legacy;
  }

  private static long ask(MemorySegment probe, long leaf) {
    return NativeCalls.call(probe, leaf, 0, 0);
  }

  /** A C function that runs one query instruction and returns one of its registers. */
  private static MemorySegment probe(CodeCache cache, int query, int answer) {
    Assembler assembler = new Assembler(BASELINE, Map.of());
    assembler.emit(Code.PUSH_R64, register(Registers.RBX));
    assembler.move(Registers.RAX, register(Registers.RDI));
    assembler.moveConstant(register(Registers.RCX), 0);
    assembler.emit(query);
    assembler.move(Registers.RAX, register(answer));
    assembler.emit(Code.POP_R64, register(Registers.RBX));
    assembler.emit(Code.RETNQ);
    long address = cache.allocate(assembler.buffer.layOut());
    cache.write(address, assembler.buffer.link(address));
    return MemorySegment.ofAddress(address);
  }
}
