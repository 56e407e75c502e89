package dev.perigee.jit.x86;

import com.github.icedland.iced.x86.Code;
import dev.perigee.jit.ir.VectorOp;
import dev.perigee.jit.ir.VectorUnit;
import java.util.Set;

/** The three sizes of vector. The narrowest uses the legacy encodings, which every host has. */
enum VectorWidth {
  SSE(
      2,
      VectorOp.MULTIPLY,
      VectorOp.SHIFT_RIGHT,
      VectorOp.INT_TO_FLOAT,
      VectorOp.MINIMUM,
      VectorOp.MAXIMUM,
      VectorOp.LESS),
  AVX2(
      4,
      VectorOp.MULTIPLY,
      VectorOp.SHIFT_RIGHT,
      VectorOp.INT_TO_FLOAT,
      VectorOp.MINIMUM,
      VectorOp.MAXIMUM),
  AVX512(8);

  final VectorUnit unit;

  VectorWidth(int lanes, VectorOp... missing) {
    unit = new VectorUnit(lanes, Set.of(missing));
  }

  static VectorWidth of(VectorUnit unit) {
    return unit.lanes() == 8 ? AVX512 : unit.lanes() == 4 ? AVX2 : SSE;
  }

  int bytes() {
    return unit.bytes();
  }

  int pick(int sse, int avx2, int avx512) {
    return this == SSE ? sse : this == AVX2 ? avx2 : avx512;
  }

  /** From a register, or from memory of any alignment. */
  int load() {
    return pick(
        Code.MOVUPS_XMM_XMMM128, Code.VEX_VMOVUPS_YMM_YMMM256, Code.EVEX_VMOVUPS_ZMM_K1Z_ZMMM512);
  }

  int store() {
    return pick(
        Code.MOVUPS_XMMM128_XMM, Code.VEX_VMOVUPS_YMMM256_YMM, Code.EVEX_VMOVUPS_ZMMM512_K1Z_ZMM);
  }
}
