package dev.perigee.jit.x86;

import com.github.icedland.iced.x86.Code;
import dev.perigee.jit.code.CodeCache;
import dev.perigee.jit.code.ExitArea;
import dev.perigee.jit.code.NativeCalls;
import dev.perigee.jit.code.Probe;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Reads a thread's program counter with a signal, whose handler copies it to a mailbox. The signal
 * carries the mailbox's address, so any number of threads can be probed at once.
 */
final class SignalProbe implements Probe {
  /** SIGVTALRM; Flight Recorder uses SIGPROF. */
  private static final int SIGNAL = 26;

  /** A {@code si_code} that neither the kernel nor the C library sends. */
  private static final int OUR_CODE = -80;

  private static final int SYS_GETPID = 39;
  private static final int SYS_GETTID = 186;
  private static final int SYS_RT_TGSIGQUEUEINFO = 297;
  private static final int SA_SIGINFO_RESTART = 0x10000004;

  // Offsets in siginfo_t, ucontext_t and struct sigaction.
  private static final int INFO_CODE = 8;
  private static final int INFO_VALUE = 24;
  private static final int INFO_BYTES = 128;
  private static final int CONTEXT_RSP = 160;
  private static final int CONTEXT_RIP = 168;
  private static final int ACTION_FLAGS = 136;
  private static final int ACTION_BYTES = 152;

  // The mailbox follows the siginfo_t. The address is written last.
  private static final int VM = INFO_BYTES;
  private static final int CALLER = VM + Long.BYTES;
  private static final int ADDRESS = CALLER + Long.BYTES;

  private static final long PAUSE_NANOS = 20_000;
  private static final long PATIENCE_NANOS = 500_000_000;

  private final MemorySegment syscall = NativeCalls.lookUp("syscall");
  private final long process = NativeCalls.call(syscall, SYS_GETPID, 0, 0);
  private final long thread = NativeCalls.call(syscall, SYS_GETTID, 0, 0);

  /** Never freed, as a signal may still be on its way. */
  private final MemorySegment mailbox = Arena.global().allocate(ADDRESS + Long.BYTES, Long.BYTES);

  /** Probes the current thread. The handler stays installed for the same reason. */
  SignalProbe(long vm, CodeCache cache, Assembler assembler) {
    mailbox.set(ValueLayout.JAVA_INT, INFO_CODE, OUR_CODE);
    mailbox.set(ValueLayout.JAVA_LONG, INFO_VALUE, mailbox.address());
    mailbox.set(ValueLayout.JAVA_LONG, VM, vm);
    writeHandler(assembler);
    long handler = cache.allocate(assembler.buffer.layOut());
    cache.write(handler, assembler.buffer.link(handler));
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment action = arena.allocate(ACTION_BYTES, Long.BYTES);
      action.set(ValueLayout.JAVA_LONG, 0, handler);
      action.set(ValueLayout.JAVA_INT, ACTION_FLAGS, SA_SIGINFO_RESTART);
      if ((int) NativeCalls.call(NativeCalls.lookUp("sigaction"), SIGNAL, action.address(), 0)
          < 0) {
        throw new UnsupportedOperationException("cannot install a signal handler");
      }
    }
  }

  /** Guest code leaves the native stack alone, so a helper's return address is its first word. */
  private static void writeHandler(Assembler assembler) {
    int info = Registers.RSI;
    int context = Registers.RDX;
    int box = Registers.RAX;
    int word = Registers.RCX;
    CodeBuffer.Label noCaller = new CodeBuffer.Label();
    CodeBuffer.Label done = new CodeBuffer.Label();
    assembler.emit(Code.MOVSXD_R64_RM32, Operand.register(word), Operand.memory(info, INFO_CODE));
    assembler.apply(Arithmetic.COMPARE, Operand.register(word), OUR_CODE);
    assembler.jump(Condition.NOT_EQUAL, done);
    assembler.move(box, Operand.memory(info, INFO_VALUE));
    assembler.moveConstant(Operand.memory(box, CALLER), 0);
    assembler.move(word, Operand.memory(box, VM));
    assembler.move(word, Operand.memory(word, ExitArea.NATIVE_STACK));
    assembler.apply(Arithmetic.COMPARE, word, Operand.memory(context, CONTEXT_RSP));
    assembler.jump(Condition.ABOVE.negated(), noCaller);
    assembler.move(word, Operand.memory(word, -Long.BYTES));
    assembler.move(Operand.memory(box, CALLER), word);
    assembler.bind(noCaller);
    assembler.move(word, Operand.memory(context, CONTEXT_RIP));
    assembler.move(Operand.memory(box, ADDRESS), word);
    assembler.bind(done);
    assembler.emit(Code.RETNQ);
  }

  @Override
  public @Nullable Reading read() {
    mailbox.set(ValueLayout.JAVA_LONG, ADDRESS, 0);
    long info = mailbox.address();
    if (NativeCalls.call(syscall, SYS_RT_TGSIGQUEUEINFO, process, thread, SIGNAL, info, 0) != 0) {
      return null;
    }
    for (long start = System.nanoTime(); System.nanoTime() - start < PATIENCE_NANOS; ) {
      LockSupport.parkNanos(PAUSE_NANOS);
      long address = mailbox.get(ValueLayout.JAVA_LONG, ADDRESS);
      if (address != 0) {
        return new Reading(address, mailbox.get(ValueLayout.JAVA_LONG, CALLER));
      }
    }
    return null;
  }
}
