package dev.perigee.lua.lib.math;

import dev.perigee.jit.guest.InstructionNode;
import dev.perigee.lua.runtime.Builtin;
import dev.perigee.lua.runtime.BuiltinFunction;

/** The functions that compile to plain instructions. */
enum MathFunction implements Builtin {
  ABS,
  CEIL,
  DEG,
  FLOOR,
  FMOD,
  FREXP,
  MAX,
  MIN,
  MODF,
  POW,
  RAD,
  RANDOM,
  SQRT,
  TOINTEGER,
  TYPE,
  ULT;

  @Override
  public InstructionNode[] build(BuiltinFunction function) {
    return switch (this) {
      case ABS -> new ArithmeticNodes.Absolute(function).alone();
      case CEIL -> new IntegerNodes.Round(function, true).alone();
      case DEG -> new ArithmeticNodes.Scale(function, 180 / Math.PI).alone();
      case FLOOR -> new IntegerNodes.Round(function, false).alone();
      case FMOD -> new ArithmeticNodes.Remainder(function).alone();
      case FREXP -> new ArithmeticNodes.SplitExponent(function).alone();
      case MAX -> ExtremeNode.build(function, true);
      case MIN -> ExtremeNode.build(function, false);
      case MODF -> new IntegerNodes.SplitFraction(function).alone();
      case POW -> new ArithmeticNodes.Power(function).alone();
      case RAD -> new ArithmeticNodes.Scale(function, Math.PI / 180).alone();
      case RANDOM -> new RandomNode(function).alone();
      case SQRT -> new ArithmeticNodes.SquareRoot(function).alone();
      case TOINTEGER -> new IntegerNodes.ToInteger(function).alone();
      case TYPE -> new IntegerNodes.Subtype(function).alone();
      case ULT -> new IntegerNodes.UnsignedLess(function).alone();
    };
  }
}
