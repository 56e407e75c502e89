package dev.perigee.jit.eval;

import com.oracle.truffle.api.CompilerDirectives;
import dev.perigee.gc.memory.Allocation;
import dev.perigee.gc.memory.Memory;
import dev.perigee.gc.memory.Region;
import dev.perigee.gc.memory.Word;
import dev.perigee.gc.stack.Frame;
import dev.perigee.jit.guest.Control;
import dev.perigee.jit.guest.HeapConstant;
import dev.perigee.jit.guest.Speculation;
import dev.perigee.jit.guest.Transfer;
import dev.perigee.jit.ir.Access;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.ir.Op;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The methods that the evaluator knows by name. They are the whole contract with a language. */
enum Intrinsic {
  LOAD_BYTE(Memory.class, "loadByte", Access.Width.U8),
  LOAD_INT(Memory.class, "loadInt", Access.Width.U32),
  LOAD_LONG(Memory.class, "loadLong", Access.Width.I64),
  LOAD_DOUBLE(Memory.class, "loadDouble", Access.Width.F64),
  LOAD_VALUE(Memory.class, "loadValue", Access.Width.VALUE),
  STORE_BYTE(Memory.class, "storeByte", Access.Width.U8),
  STORE_INT(Memory.class, "storeInt", Access.Width.U32),
  STORE_LONG(Memory.class, "storeLong", Access.Width.I64),
  STORE_DOUBLE(Memory.class, "storeDouble", Access.Width.F64),
  INIT_VALUE(Memory.class, "initValue", Access.Width.VALUE),
  STORE_VALUE(Memory.class, "storeValue", Access.Width.VALUE),
  BUMP(Allocation.class, "bump", null),

  BELOW(Word.class, "below", Op.BELOW),
  IS_REFERENCE(Word.class, "isReference", Op.IS_REFERENCE),
  IS_INTEGER(Word.class, "isInteger", Op.IS_INTEGER),
  IS_FLOAT(Word.class, "isFloat", Op.IS_FLOAT),
  OF_INTEGER(Word.class, "ofInteger", Op.BOX_INTEGER),
  OF_FLOAT(Word.class, "ofFloat", Op.BOX_FLOAT),
  AS_INTEGER(Word.class, "asInteger", Op.UNBOX_INTEGER),
  AS_FLOAT(Word.class, "asFloat", Op.UNBOX_FLOAT),

  ABS(Math.class, "abs(D)D", Op.FLOAT_ABS),
  SQRT(Math.class, "sqrt", Op.FLOAT_SQRT),
  FLOOR(Math.class, "floor", Op.FLOAT_FLOOR),
  CEIL(Math.class, "ceil", Op.FLOAT_CEIL),
  TO_BITS(Double.class, "doubleToRawLongBits", Op.FLOAT_TO_BITS),
  FROM_BITS(Double.class, "longBitsToDouble", Op.BITS_TO_FLOAT),
  LEADING_ZEROS(Long.class, "numberOfLeadingZeros", Op.LEADING_ZEROS),
  ORDINAL(Enum.class, "ordinal", null),

  IN_INTERPRETER(CompilerDirectives.class, "inInterpreter", null),
  LEAVE(CompilerDirectives.class, "transferToInterpreter", null),
  INVALIDATE(CompilerDirectives.class, "transferToInterpreterAndInvalidate", null),
  RETRY(Control.class, "retryInInterpreter", null),
  IS_CONSTANT(Control.class, "isConstant", null),
  UNLIKELY(Control.class, "unlikely", null),
  CALL(Control.class, "call", null),
  TAIL_CALL(Control.class, "tailCall", null),
  HOLDS(Speculation.class, "holds", null),
  HEAP_CONSTANT(HeapConstant.class, "get", null),
  GET_REGISTER(Frame.class, "get", null),
  SET_REGISTER(Frame.class, "set", null),
  COUNT(Transfer.class, "count", null),
  SET_COUNT(Transfer.class, "setCount", null),
  GET_VALUE(Transfer.class, "get", null),
  SET_VALUE(Transfer.class, "set", null);

  /** The result of an intrinsic that leaves the instruction. */
  static final Object PATH_ENDS = new Object();

  private static final double UNLIKELY_SHARE = 0.01;
  private static final Map<String, Intrinsic> BY_NAME = new HashMap<>();

  static {
    for (Intrinsic intrinsic : values()) {
      BY_NAME.put(intrinsic.key, intrinsic);
    }
  }

  private final String key;
  private final boolean plainInHelpers;

  /** The operation or the width that it stands for. */
  private final @Nullable Object meaning;

  Intrinsic(Class<?> owner, String name, @Nullable Object meaning) {
    key = owner.getName().replace('.', '/') + "." + name;
    plainInHelpers = owner == Transfer.class;
    this.meaning = meaning;
  }

  static @Nullable Intrinsic of(JavaInstruction.Member member, @Nullable Class<?> receiver) {
    if (receiver != null
        && Enum.class.isAssignableFrom(receiver)
        && member.name().equals("ordinal")) {
      return ORDINAL;
    }
    String name = member.owner() + "." + member.name();
    return BY_NAME.getOrDefault(name, BY_NAME.get(name + member.descriptor()));
  }

  /** Helpers see the transfer area as memory, so they run these methods' own code. */
  boolean isPlainInHelpers() {
    return plainInHelpers;
  }

  /** The arguments are slots, so each long takes two. */
  @Nullable Object evaluate(MethodEvaluator site, Path path, @Nullable Object[] in) {
    Emitter out = site.out;
    Entry entry = site.entry;
    switch (this) {
      case LOAD_BYTE, LOAD_INT, LOAD_LONG, LOAD_DOUBLE, LOAD_VALUE -> {
        entry.noteAccess((Region) in[4]);
        return out.load(path, node(in, 0), node(in, 2), access(in[4]));
      }
      case STORE_BYTE, STORE_INT, STORE_LONG, STORE_DOUBLE, INIT_VALUE ->
          entry.store(path, node(in, 0), node(in, 2), node(in, 4), access(in[6]), false);
      case STORE_VALUE ->
          entry.store(path, node(in, 2), node(in, 4), node(in, 6), access(in[8]), true);
      case BUMP -> {
        return entry.allocate(path, node(in, 2));
      }
      case BELOW -> {
        return out.at(path).pure(Op.BELOW, node(in, 0), node(in, 2));
      }
      case ORDINAL -> {
        return out.constant(((Enum<?>) in[0]).ordinal());
      }
      case IN_INTERPRETER -> {
        return out.constant(0);
      }
      case IS_CONSTANT -> {
        return out.constant(node(in, 0).isConstant() && !out.inHelper() ? 1 : 0);
      }
      case UNLIKELY -> path.block.setFrequency(path.block.frequency() * UNLIKELY_SHARE);
      case HOLDS -> {
        return out.constant(out.relyOn((Speculation) in[0]) ? 1 : 0);
      }
      case HEAP_CONSTANT -> {
        return out.graph.heapConstant(((HeapConstant) in[0]).object());
      }
      default -> {
        return meaning instanceof Op op
            ? out.at(path).pure(op, node(in, in.length - 2))
            : evaluateInInstruction(site, entry.instruction(site), path, in);
      }
    }
    return null;
  }

  private @Nullable Object evaluateInInstruction(
      MethodEvaluator site, InstructionEntry entry, Path path, @Nullable Object[] in) {
    switch (this) {
      case LEAVE, INVALIDATE, RETRY -> {
        path.dirty &= this != RETRY;
        entry.deoptimize(path, describe(site), this == INVALIDATE);
        return PATH_ENDS;
      }
      case CALL, TAIL_CALL -> {
        entry.call(path, node(in, 2), node(in, 4), this == TAIL_CALL);
        return PATH_ENDS;
      }
      case GET_REGISTER -> {
        return site.out.orNil(path.get(register(site, in)));
      }
      case SET_REGISTER -> path.set(register(site, in), node(in, 3));
      case COUNT -> {
        return site.out.transferCount(path);
      }
      case SET_COUNT -> path.transfer = path.transfer.withCount(node(in, 2));
      case GET_VALUE -> {
        return entry.getTransferValue(path, node(in, 2));
      }
      default -> entry.setTransferValue(path, node(in, 2), node(in, 4));
    }
    return null;
  }

  /** Names the method that asked, and its caller, since profiles ask on behalf of others. */
  private static String describe(MethodEvaluator site) {
    return site.caller == null
        ? site.method.toString()
        : site.caller.method + " > " + site.method.name;
  }

  private static int register(MethodEvaluator site, @Nullable Object[] in) {
    if (in[0] != Activation.FRAME || !node(in, 2).isConstant()) {
      throw Bailout.fault(site.method + " uses a register that is not a constant");
    }
    return (int) node(in, 2).immediate();
  }

  private Access access(@Nullable Object region) {
    return new Access((Access.Width) meaning, (Region) region);
  }

  private static Node node(@Nullable Object[] in, int slot) {
    return Activation.node(in[slot]);
  }
}
