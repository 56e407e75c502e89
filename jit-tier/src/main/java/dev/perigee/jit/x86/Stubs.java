package dev.perigee.jit.x86;

import static dev.perigee.jit.x86.Operand.context;
import static dev.perigee.jit.x86.Operand.memory;
import static dev.perigee.jit.x86.Operand.pooled;
import static dev.perigee.jit.x86.Operand.register;
import static dev.perigee.jit.x86.Registers.FRAME;
import static dev.perigee.jit.x86.Registers.RAX;
import static dev.perigee.jit.x86.Registers.RCX;
import static dev.perigee.jit.x86.Registers.RDX;
import static dev.perigee.jit.x86.Registers.RSP;
import static dev.perigee.jit.x86.Registers.SCRATCH;
import static dev.perigee.jit.x86.Registers.VM;

import com.github.icedland.iced.x86.Code;
import dev.perigee.gc.memory.Header;
import dev.perigee.gc.memory.Vm;
import dev.perigee.gc.memory.Word;
import dev.perigee.gc.stack.Frame;
import dev.perigee.gc.stack.StackRecord;
import dev.perigee.jit.code.CodeCache;
import dev.perigee.jit.code.CodeListener;
import dev.perigee.jit.code.Exit;
import dev.perigee.jit.code.ExitArea;
import dev.perigee.jit.ir.Convention;
import dev.perigee.jit.x86.CodeBuffer.Label;
import java.util.HashMap;
import java.util.Map;

/**
 * The code that all functions share: the ways in from Java, the ways out, and slow paths. A way in
 * is a C function of the context, a frame and an address, and returns the ordinal of an exit.
 */
final class Stubs {
  /** Returned in place of an exit when helper frames do not fit in the exit area. */
  static final int HELPERS_TOO_DEEP = -1;

  /** The entry points. */
  enum Name {
    CALL_FROM_JAVA,
    RETURN_FROM_JAVA,
    RESUME_FROM_JAVA,
    RESUME_AFTER_ROUTINE,
    INTERPRET,
    SWITCH,
    /** For a callee that has already taken its return address. */
    NO_ROOM,
    RETURN,
    DEOPTIMIZE_ON_RETURN,
    /** Called; the return address names the site. */
    DEOPTIMIZE,
    POLL,
    /** Jumped to, with the address to go on at in the scratch register. Keeps all others. */
    JAVA,
    /** Takes the address of a slot in the scratch register. Keeps all others. */
    REMEMBER,
    /** Turns a wide integer less the bias, in the scratch register, into a box. Keeps the rest. */
    BOX
  }

  private static final int[] CALLEE_SAVED = {
    Registers.RBX, FRAME, Registers.R12, Registers.R13, Registers.R14, VM
  };

  /** Constants that most functions need; sharing them saves cache lines. */
  private static final long[] COMMON = {
    Word.NOT_REFERENCE_MASK,
    Word.MIN_INTEGER_WORD,
    Word.INTEGER_BIAS,
    -Word.INTEGER_BIAS,
    Word.FLOAT_OFFSET,
    -Word.FLOAT_OFFSET,
    Word.MAX_FLOAT_BITS + 1,
    0
  };

  /** These are read as whole, aligned vectors. */
  private static final long[] VECTOR_MASKS = {Long.MIN_VALUE, Long.MAX_VALUE};

  private final Map<Long, Label> sharedPool = new HashMap<>();
  private final Label[] labels = new Label[Name.values().length];
  private final long[] addresses = new long[labels.length];
  private final Assembler assembler;
  private final long end;

  Stubs(CodeCache cache, Features features) {
    assembler = new Assembler(features, sharedPool);
    writeConstants();
    callFromJava();
    returnFromJava();
    resumeFromJava();
    exits();
    switchStacks();
    javaExit();
    remember();
    box();
    CodeBuffer buffer = assembler.buffer;
    int size = buffer.layOut();
    long start = cache.allocate(size);
    end = start + size;
    cache.write(start, buffer.link(start));
    for (int i = 0; i < labels.length; i++) {
      addresses[i] = start + buffer.offsetOf(labels[i]);
      labels[i] = Label.at(addresses[i]);
    }
    for (Map.Entry<Long, Label> constant : sharedPool.entrySet()) {
      constant.setValue(Label.at(start + buffer.offsetOf(constant.getValue())));
    }
  }

  long address(Name name) {
    return addresses[name.ordinal()];
  }

  boolean holds(long address) {
    return address >= address(Name.CALL_FROM_JAVA) && address < end;
  }

  void list(CodeListener listener) {
    for (Name name : Name.values()) {
      long next = end;
      for (long other : addresses) {
        next = other > address(name) ? Math.min(next, other) : next;
      }
      listener.onStub(name.name(), address(name), (int) (next - address(name)));
    }
  }

  Label label(Name name) {
    return labels[name.ordinal()];
  }

  /** An assembler for one function, whose pool leaves out the shared constants. */
  Assembler newAssembler() {
    return new Assembler(assembler.features, sharedPool);
  }

  private void writeConstants() {
    for (long bits : COMMON) {
      sharedPool.put(bits, assembler.here());
      assembler.buffer.writeLong(bits);
    }
    assembler.buffer.align(16);
    for (long bits : VECTOR_MASKS) {
      sharedPool.put(bits, assembler.here());
      assembler.buffer.writeLong(bits);
      assembler.buffer.writeLong(bits);
    }
  }

  private void start(Name name) {
    assembler.buffer.align(16);
    mark(name);
  }

  private void mark(Name name) {
    labels[name.ordinal()] = assembler.here();
  }

  private void enter(Name name) {
    start(name);
    for (int saved : CALLEE_SAVED) {
      assembler.emit(Code.PUSH_R64, register(saved));
    }
    assembler.move(VM, register(Registers.RDI));
    assembler.move(FRAME, register(Registers.RSI));
    assembler.move(SCRATCH, register(RDX));
    assembler.move(context(ExitArea.NATIVE_STACK), RSP);
  }

  private void leave(int exit) {
    if (assembler.features.vectors() != VectorWidth.SSE) {
      // The JVM and the C library use legacy encodings, which are slow beside wide vectors.
      assembler.emit(Code.VEX_VZEROUPPER);
    }
    assembler.move(context(ExitArea.FRAME), FRAME);
    assembler.moveConstant(register(RAX), exit);
    for (int i = CALLEE_SAVED.length - 1; i >= 0; i--) {
      assembler.emit(Code.POP_R64, register(CALLEE_SAVED[i]));
    }
    assembler.emit(Code.RETNQ);
  }

  private static Operand fieldOf(int position) {
    return context(
        switch (position) {
          case Convention.CALLEE -> Vm.CALLEE;
          case Convention.COUNT -> Vm.TRANSFER_COUNT;
          default -> Vm.TRANSFER + (position - Convention.FIRST_VALUE) * Long.BYTES;
        });
  }

  private void loadConvention(int first) {
    for (int position = first; position < Registers.GUEST.length; position++) {
      assembler.move(Registers.GUEST[position], fieldOf(position));
    }
  }

  private void storeConvention(int first) {
    for (int position = first; position < Registers.GUEST.length; position++) {
      assembler.move(fieldOf(position), Registers.GUEST[position]);
    }
  }

  /** An interpreted caller gets a real call, so that the processor predicts the return. */
  private void callFromJava() {
    Label ordinary = new Label();
    Label returned = new Label();
    int link = Registers.R10;
    enter(Name.CALL_FROM_JAVA);
    loadConvention(Convention.CALLEE);
    assembler.move(link, memory(FRAME, Frame.RETURN_ADDRESS));
    assembler.emit(Code.TEST_RM64_R64, register(link), register(link));
    assembler.jump(Condition.EQUAL, ordinary);
    assembler.loadAddress(Registers.R9, returned);
    assembler.apply(Arithmetic.COMPARE, link, register(Registers.R9));
    assembler.jump(Condition.EQUAL, ordinary);
    assembler.emit(Code.PUSH_R64, register(link));
    assembler.emit(Code.JMP_RM64, register(SCRATCH));
    assembler.bind(ordinary);
    assembler.emit(Code.CALL_RM64, register(SCRATCH));
    mark(Name.RETURN);
    assembler.bind(returned);
    storeConvention(Convention.COUNT);
    leave(Exit.RETURN.ordinal());
    start(Name.DEOPTIMIZE_ON_RETURN);
    assembler.jump(returned);
  }

  private void returnFromJava() {
    enter(Name.RETURN_FROM_JAVA);
    loadConvention(Convention.COUNT);
    assembler.emit(Code.JMP_RM64, memory(FRAME, Frame.RETURN_ADDRESS));
  }

  private void resumeFromJava() {
    enter(Name.RESUME_FROM_JAVA);
    assembler.emit(Code.JMP_RM64, register(SCRATCH));
  }

  private void exits() {
    start(Name.INTERPRET);
    assembler.emit(Code.POP_RM64, memory(FRAME, Frame.RETURN_ADDRESS));
    mark(Name.NO_ROOM);
    storeConvention(Convention.CALLEE);
    leave(Exit.CALL.ordinal());

    start(Name.DEOPTIMIZE);
    transferRegisters(true);
    leaveSite(Exit.DEOPTIMIZE);

    start(Name.POLL);
    leaveSite(Exit.POLL);
  }

  private void leaveSite(Exit exit) {
    assembler.emit(Code.POP_RM64, context(ExitArea.RESUME));
    assembler.moveConstant(context(ExitArea.HELPER_BYTES), 0);
    leave(exit.ordinal());
  }

  private void transferRegisters(boolean save) {
    for (long rest = Registers.ALLOCATABLE; rest != 0; rest &= rest - 1) {
      int number = Long.numberOfTrailingZeros(rest);
      Operand field = context(ExitArea.register(number));
      assembler.move(save ? field : register(number), save ? register(number) : field);
    }
  }

  /** The count and the values stay in their registers, as the results. */
  private void switchStacks() {
    int next = Registers.R9;
    int running = Registers.R10;
    int frame = Registers.RBX;
    start(Name.SWITCH);
    assembler.move(next, context(Vm.NEXT_STACK));
    assembler.move(frame, memory(next, StackRecord.FRAME));
    assembler.emit(Code.TEST_RM64_R64, register(frame), register(frame));
    assembler.jump(Condition.EQUAL, label(Name.INTERPRET));
    assembler.emit(Code.POP_RM64, memory(FRAME, Frame.RETURN_ADDRESS));
    assembler.move(running, context(Vm.RUNNING_STACK));
    assembler.move(memory(running, StackRecord.FRAME), FRAME);
    assembler.move(SCRATCH, context(Vm.STACK_LIMIT));
    assembler.move(memory(running, StackRecord.LIMIT), SCRATCH);
    assembler.move(SCRATCH, memory(next, StackRecord.LIMIT));
    assembler.move(context(Vm.STACK_LIMIT), SCRATCH);
    assembler.move(context(Vm.RUNNING_STACK), next);
    assembler.moveConstant(memory(next, StackRecord.FRAME), 0);
    assembler.move(FRAME, register(frame));
    // A return would always be mispredicted here; a jump can be learnt.
    assembler.emit(Code.JMP_RM64, memory(FRAME, Frame.RETURN_ADDRESS));
  }

  /** Helper frames hold no pointers into the native stack, so they can come back elsewhere. */
  private void javaExit() {
    Label tooDeep = new Label();
    Label copy = new Label();
    Label copied = new Label();
    start(Name.JAVA);
    assembler.move(context(ExitArea.RESUME), SCRATCH);
    transferRegisters(true);
    assembler.move(RCX, context(ExitArea.NATIVE_STACK));
    assembler.apply(Arithmetic.SUBTRACT, RCX, register(RSP));
    assembler.move(context(ExitArea.HELPER_BYTES), RCX);
    assembler.jump(Condition.EQUAL, copied);
    assembler.apply(Arithmetic.COMPARE, register(RCX), ExitArea.MAX_HELPER_BYTES);
    assembler.jump(Condition.ABOVE, tooDeep);
    assembler.bind(copy);
    assembler.move(RAX, memory(RSP, RCX, 1, -Long.BYTES));
    assembler.move(memory(VM, RCX, 1, ExitArea.HELPER_FRAMES - Long.BYTES), RAX);
    assembler.apply(Arithmetic.SUBTRACT, register(RCX), Long.BYTES);
    assembler.jump(Condition.NOT_EQUAL, copy);
    assembler.move(RSP, context(ExitArea.NATIVE_STACK));
    assembler.bind(copied);
    leave(Exit.JAVA.ordinal());

    assembler.bind(tooDeep);
    assembler.move(RAX, memory(RSP, RCX, 1, -Long.BYTES));
    assembler.move(RSP, context(ExitArea.NATIVE_STACK));
    assembler.move(context(ExitArea.RESUME), RAX);
    assembler.moveConstant(context(ExitArea.HELPER_BYTES), 0);
    leave(HELPERS_TOO_DEEP);

    Label restored = new Label();
    enter(Name.RESUME_AFTER_ROUTINE);
    assembler.move(RCX, context(ExitArea.HELPER_BYTES));
    Label restore = assembler.here();
    assembler.apply(Arithmetic.SUBTRACT, register(RCX), Long.BYTES);
    assembler.jump(Condition.BELOW, restored);
    assembler.emit(Code.PUSH_RM64, memory(VM, RCX, 1, ExitArea.HELPER_FRAMES));
    assembler.jump(restore);
    assembler.bind(restored);
    transferRegisters(false);
    assembler.emit(Code.JMP_RM64, register(SCRATCH));
  }

  /** The caller has checked that the new word is a young reference. */
  private void remember() {
    Label unlisted = new Label();
    Label done = new Label();
    start(Name.REMEMBER);
    assembler.emit(Code.PUSH_R64, register(RAX));
    assembler.move(RAX, memory(SCRATCH, 0));
    assembler.apply(Arithmetic.COMPARE, RAX, register(VM));
    assembler.jump(Condition.LESS, unlisted);
    assembler.test(RAX, Word.NOT_REFERENCE_MASK);
    assembler.jump(Condition.EQUAL, done);
    assembler.bind(unlisted);
    assembler.move(RAX, context(Vm.REMEMBERED_TOP));
    assembler.move(memory(RAX, 0), SCRATCH);
    assembler.apply(Arithmetic.ADD, context(Vm.REMEMBERED_TOP), Long.BYTES);
    assembler.apply(Arithmetic.COMPARE, RAX, context(Vm.REMEMBERED_LIMIT));
    assembler.jump(Condition.LESS, done);
    assembler.moveConstant(context(Vm.POLL_LIMIT), 0);
    assembler.bind(done);
    assembler.emit(Code.POP_R64, register(RAX));
    assembler.emit(Code.RETNQ);
  }

  private void box() {
    long header =
        (long) Header.WIDE_INTEGER << Header.KIND * Byte.SIZE
            | Header.RECORD << Header.FORMAT * Byte.SIZE
            | Word.WIDE_SIZE / Long.BYTES << Header.WORDS * Byte.SIZE;
    start(Name.BOX);
    assembler.emit(Code.PUSH_R64, register(RAX));
    assembler.move(RAX, context(Vm.ALLOCATION_TOP));
    assembler.apply(Arithmetic.ADD, context(Vm.ALLOCATION_TOP), Word.WIDE_SIZE);
    assembler.moveConstant(memory(RAX, 0), header);
    assembler.apply(Arithmetic.ADD, SCRATCH, pooled(Word.INTEGER_BIAS));
    assembler.move(memory(RAX, Word.WIDE_VALUE), SCRATCH);
    assembler.move(SCRATCH, register(RAX));
    assembler.emit(Code.POP_R64, register(RAX));
    assembler.emit(Code.RETNQ);
  }
}
