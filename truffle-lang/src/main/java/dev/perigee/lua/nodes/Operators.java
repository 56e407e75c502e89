package dev.perigee.lua.nodes;

import com.oracle.truffle.api.CompilerDirectives;
import dev.perigee.lua.heap.LuaError;
import dev.perigee.lua.heap.Metamethod;
import dev.perigee.lua.number.Arithmetic;

/** What each operator does to numbers. */
public final class Operators {
  private Operators() {}

  public static boolean alwaysGivesFloat(Metamethod event) {
    return event == Metamethod.DIV || event == Metamethod.POW;
  }

  /** Arithmetic that does not {@link #alwaysGivesFloat}. */
  public static long onIntegers(Metamethod event, long a, long b) {
    if (event == Metamethod.ADD) {
      return a + b;
    } else if (event == Metamethod.SUB) {
      return a - b;
    } else if (event == Metamethod.MUL) {
      return a * b;
    } else if (event == Metamethod.UNM) {
      return -a;
    } else if (b == 0) {
      CompilerDirectives.transferToInterpreter();
      throw LuaError.here(
          event == Metamethod.MOD ? "attempt to perform 'n%0'" : "attempt to divide by zero");
    }
    return event == Metamethod.MOD ? Arithmetic.modulo(a, b) : Arithmetic.floorDivide(a, b);
  }

  public static double onFloats(Metamethod event, double a, double b) {
    if (event == Metamethod.ADD) {
      return a + b;
    } else if (event == Metamethod.MUL) {
      return a * b;
    } else if (event == Metamethod.SUB) {
      return a - b;
    } else if (event == Metamethod.DIV) {
      return a / b;
    } else if (event == Metamethod.UNM) {
      return -a;
    } else if (event == Metamethod.POW) {
      return Arithmetic.power(a, b);
    }
    return event == Metamethod.MOD ? Arithmetic.modulo(a, b) : Arithmetic.floorDivide(a, b);
  }

  static long onBits(Metamethod event, long a, long b) {
    if (event == Metamethod.BAND) {
      return a & b;
    } else if (event == Metamethod.BOR) {
      return a | b;
    } else if (event == Metamethod.BXOR) {
      return a ^ b;
    } else if (event == Metamethod.BNOT) {
      return ~a;
    }
    return event == Metamethod.SHL ? Arithmetic.shiftLeft(a, b) : Arithmetic.shiftRight(a, b);
  }
}
