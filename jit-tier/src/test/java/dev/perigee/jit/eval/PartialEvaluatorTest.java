package dev.perigee.jit.eval;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.oracle.truffle.api.CompilerDirectives;
import com.oracle.truffle.api.CompilerDirectives.CompilationFinal;
import com.oracle.truffle.api.CompilerDirectives.TruffleBoundary;
import com.oracle.truffle.api.nodes.ExplodeLoop;
import dev.perigee.gc.memory.Allocation;
import dev.perigee.gc.memory.Memory;
import dev.perigee.gc.memory.Region;
import dev.perigee.gc.memory.Vm;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.eval.ToyFunction.Step;
import dev.perigee.jit.guest.Helper;
import dev.perigee.jit.guest.InstructionNode;
import dev.perigee.jit.guest.Pure;
import dev.perigee.jit.guest.Speculation;
import dev.perigee.jit.ir.Op;
import dev.perigee.jit.ir.Outcome;
import dev.perigee.jit.ir.Reason;
import dev.perigee.jit.x86.Runner;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The evaluator's rules, on nodes that know nothing of Lua. */
class PartialEvaluatorTest {
  private static final Region COUNTER = Region.mutable("counter", Region.FIRST_LANGUAGE_ID);

  @AutoClose private final Runner runner = new Runner(false);

  private Evaluated evaluate(InstructionNode... body) {
    return new Evaluated(runner, new ToyFunction(Vm.SLOTS, body), 0);
  }

  private void assertRefused(String why, InstructionNode node) {
    Bailout bailout = assertThrows(Bailout.class, () -> evaluate(node));
    assertTrue(bailout.getMessage().contains(why), bailout::getMessage);
    assertFalse(bailout.isExpected());
  }

  private static List<String> positions(Outcome.Deoptimized exit) {
    return exit.frames().stream().map(frame -> frame.position().toString()).toList();
  }

  private enum Operator {
    ADD {
      @Override
      long apply(long a, long b) {
        return a + b;
      }
    },
    DIVIDE {
      @Override
      long apply(long a, long b) {
        return a / b;
      }
    };

    abstract long apply(long a, long b);
  }

  private static final class Configured extends Step {
    private final long[] factors = {2, 3, 7};
    private final Operator operator = Operator.ADD;
    @CompilationFinal private int choice;

    @Override
    long apply(long vm, long a, long b) {
      Operator chosen = choice == 0 ? Operator.DIVIDE : operator;
      return chosen.apply(a, factors[choice] * factors[0]);
    }
  }

  @Test
  void fieldsArraysAndVirtualCallsFold() {
    Configured node = new Configured();
    node.choice = 2;
    Evaluated code = evaluate(node);

    assertEquals(0, code.count(Op.MULTIPLY) + code.count(Op.DIVIDE) + code.count(Op.LOAD));
    assertEquals(15, code.apply(1, 0));
  }

  private static final class JavaArithmetic extends Step {
    @Override
    long apply(long vm, long a, long b) {
      int x = (int) a * 1_000_003 + (int) b;
      double ratio = (double) (a % 3) / (b % 3);
      long order = (ratio < 1 ? 1 : 0) + (ratio >= 1 ? 2 : 0) + (ratio != ratio ? 4 : 0);
      long shifts = (x >>> (int) b) ^ (x >> 3) ^ (x << (int) a) ^ (a >>> b);
      long chosen =
          switch (x & 3) {
            case 0 -> (byte) x;
            case 1 -> (char) x;
            case 2 -> (short) -x;
            default -> x / 7 + Math.abs(x % 5);
          };
      return shifts + chosen * 8 + order + (long) ratio + Math.max(a, b);
    }
  }

  @Test
  void arithmeticIsJavas() {
    JavaArithmetic node = new JavaArithmetic();
    Evaluated code = evaluate(node);
    Random random = new Random(1);
    for (int i = 0; i < 500; i++) {
      long a = random.nextLong() >> 15 + random.nextInt(49);
      long b = random.nextLong() >> 15 + random.nextInt(49);
      assertEquals(node.apply(0, a, b), code.apply(a, b), a + ", " + b);
    }
  }

  private static final class Polynomial extends Step {
    private final long[] coefficients = {3, 5, 7, 11};

    @Override
    @ExplodeLoop
    long apply(long vm, long a, long b) {
      long sum = b;
      for (long coefficient : coefficients) {
        sum = sum * a + coefficient;
      }
      return sum;
    }
  }

  private static final class Power extends Step {
    @Override
    long apply(long vm, long a, long b) {
      long product = a;
      for (int i = 1; i < 4; i++) {
        product *= a;
      }
      return product;
    }
  }

  @Test
  void onlyAnExplodedLoopIsUnrolled() {
    Evaluated exploded = evaluate(new Polynomial());
    Evaluated rolled = evaluate(new Power());

    assertEquals(4, exploded.count(Op.MULTIPLY));
    assertEquals(13581, exploded.apply(10, 1));
    assertEquals(1, rolled.count(Op.MULTIPLY));
    assertEquals(81, rolled.apply(3, 0));
  }

  @Test
  void anExplodedLoopWithNoConstantBoundHitsALimit() {
    Step node =
        new Step() {
          @Override
          @ExplodeLoop
          long apply(long vm, long a, long b) {
            long sum = 0;
            for (long i = 0; i < a; i++) {
              sum += b;
            }
            return sum;
          }
        };

    assertTrue(assertThrows(Bailout.class, () -> evaluate(node)).isExpected());
  }

  private static final class Absolute extends Step {
    @Override
    long apply(long vm, long a, long b) {
      enter(a < 0 ? 1 : 2);
      return a < 0 ? -a : a;
    }
  }

  @Test
  void aPathThatHasNeverRunRestartsItsInstruction() {
    Absolute node = new Absolute();
    node.apply(0, 5, 0);
    Evaluated code = evaluate(new Polynomial(), node);

    assertEquals(11, code.apply(0, 0));
    Outcome.Deoptimized exit = code.fail(-2, 0);
    assertEquals(List.of("toy" + Vm.SLOTS + "@2"), positions(exit));
    assertTrue(exit.frames().getFirst().values().contains(Word.ofSmallInteger(-7)));
    assertEquals(Reason.Action.RECOMPILE, exit.reason().action());

    node.apply(0, -5, 0);
    assertEquals(7, evaluate(new Polynomial(), node).apply(-2, 0));
  }

  @Test
  void anInstructionThatHasNeverRunIsNotEvaluated() {
    assertEquals("never reached", evaluate(new ToyFunction.Cold()).fail(1, 2).reason().text());
  }

  private enum Effect {
    STORE,
    HELPER,
    BOUNDARY,
    STORE_ON_ONE_PATH,
    STORE_TO_NEW_OBJECT,
    PURE_HELPER,
    PURE_BOUNDARY
  }

  private static final class GuardAfter extends Step {
    private final Effect effect;

    GuardAfter(Effect effect) {
      this.effect = effect;
    }

    @Override
    long apply(long vm, long a, long b) {
      if (effect == Effect.STORE || effect == Effect.STORE_ON_ONE_PATH && b > 0) {
        Memory.storeLong(vm, Vm.LANGUAGE_FIELDS, a, COUNTER);
      } else if (effect == Effect.HELPER) {
        count(vm, a);
      } else if (effect == Effect.BOUNDARY) {
        inJava(a);
      } else if (effect == Effect.STORE_TO_NEW_OBJECT) {
        Memory.storeLong(Allocation.record(vm, 2, 2), 8, a, COUNTER);
      } else if (effect == Effect.PURE_HELPER) {
        fibonacci(b);
      } else if (effect == Effect.PURE_BOUNDARY) {
        digits(a, 0);
      }
      if (a < 0) {
        CompilerDirectives.transferToInterpreter();
      }
      return a;
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"STORE", "HELPER", "BOUNDARY", "STORE_ON_ONE_PATH"})
  void aGuardAfterAnEffectIsRefused(Effect effect) {
    assertRefused("guards after an effect", new GuardAfter(effect));
  }

  @ParameterizedTest
  @EnumSource(names = {"STORE_TO_NEW_OBJECT", "PURE_HELPER", "PURE_BOUNDARY"})
  void aGuardMayFollowWhatNobodySees(Effect effect) {
    Evaluated code = evaluate(new GuardAfter(effect));

    assertEquals(3, code.apply(3, 1));
    assertEquals(Reason.Action.KEEP, code.fail(-3, 1).reason().action());
  }

  @Helper
  @Pure
  private static long fibonacci(long n) {
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
  }

  @Helper
  private static void count(long vm, long amount) {
    Memory.storeLong(vm, Vm.LANGUAGE_FIELDS, counted(vm) + amount, COUNTER);
  }

  private static long counted(long vm) {
    return Memory.loadLong(vm, Vm.LANGUAGE_FIELDS, COUNTER);
  }

  @TruffleBoundary
  private static void inJava(long value) {
    if (value == 13) {
      throw new IllegalArgumentException("unlucky");
    }
  }

  @TruffleBoundary
  @Pure
  private static double digits(long value, double extra) {
    return Long.toString(value).length() + extra;
  }

  @Test
  void aHelperIsCalledAndItsStoresAreSeen() {
    Evaluated code =
        evaluate(
            new Step() {
              @Override
              long apply(long vm, long a, long b) {
                long before = counted(vm);
                count(vm, fibonacci(a));
                return counted(vm) - before;
              }
            });

    assertEquals(2, code.count(Op.CALL_ROUTINE));
    assertEquals(6765, code.apply(20, 0));
    assertEquals(55, code.apply(10, 0));
  }

  private static final class Logging extends Step {
    private final List<Long> log = new ArrayList<>();

    @Override
    long apply(long vm, long a, long b) {
      note(b);
      inJava(a);
      return (long) (digits(a, 0.5) * 2);
    }

    @TruffleBoundary
    private void note(long value) {
      log.add(value);
    }
  }

  @Test
  void aBoundaryRunsInJavaWithItsConstantObjectsAndMayThrow() {
    Logging first = new Logging();
    Logging second = new Logging();
    Evaluated code = evaluate(first, second);

    assertEquals(5, code.apply(12345, 42));
    assertThrows(IllegalArgumentException.class, () -> code.apply(13, 43));
    assertEquals(List.of(42L, 43L), first.log);
    assertEquals(List.of(42L), second.log);
  }

  @Helper
  private static long ping(long n) {
    return n == 0 ? 0 : pong(n - 1);
  }

  @Helper
  private static long pong(long n) {
    return ping(n);
  }

  @Helper
  private static long guarding(long n) {
    CompilerDirectives.transferToInterpreter();
    return n;
  }

  private static final class Breaking extends Step {
    private final int rule;
    private final long[] array = {1, 2};
    private long mutable;

    Breaking(int rule) {
      this.rule = rule;
    }

    @Override
    long apply(long vm, long a, long b) {
      return switch (rule) {
        case 0 -> mutable;
        case 1 -> mutable = a;
        case 2 -> array[(int) a];
        case 3 -> new long[2].length;
        case 4 -> ping(a);
        default -> guarding(a);
      };
    }
  }

  @Test
  void whatCannotBeCompiledIsNamed() {
    assertRefused("mutable is not a constant", new Breaking(0));
    assertRefused("assigns mutable", new Breaking(1));
    assertRefused("indexes a Java array with a variable", new Breaking(2));
    assertRefused("reaches NEWARRAY", new Breaking(3));
    assertRefused("is called by a helper that it calls", new Breaking(4));
    assertRefused("is part of a helper", new Breaking(5));
  }

  @Test
  void aSpeculationIsAConstantOnWhichTheCodeDepends() {
    Speculation speculation = new Speculation();
    Step node =
        new Step() {
          @Override
          long apply(long vm, long a, long b) {
            return speculation.holds() ? a : b;
          }
        };

    Evaluated trusting = evaluate(node);
    speculation.invalidate();
    Evaluated later = evaluate(node);

    assertTrue(trusting.speculations().contains(speculation));
    assertEquals(1, trusting.apply(1, 2));
    assertFalse(later.speculations().contains(speculation));
    assertEquals(2, later.apply(1, 2));
  }

  @Test
  void aGuestLoopPollsAndCanBeEnteredAtItsHead() {
    ToyFunction function =
        new ToyFunction(Vm.SLOTS, new Polynomial(), new Power(), new ToyFunction.Repeat(2, 4));
    Evaluated atHead = new Evaluated(runner, function, 2);

    assertEquals(11 * 11 * 11 * 11, new Evaluated(runner, function, 0).apply(0, 1));
    assertEquals(1, atHead.count(Op.POLL));
    Outcome outcome = atHead.run(Word.NIL, Word.ofSmallInteger(3), Word.ofSmallInteger(2));
    assertEquals(43_046_721, Evaluated.resultOf(outcome));
  }

  @Test
  void anInlinedCallKeepsItsCallersFrameInItsStates() {
    ToyFunction callee = new ToyFunction(64, new Polynomial());
    ToyFunction caller = new ToyFunction(32, new ToyFunction.Call(callee));
    Evaluated code = new Evaluated(runner, caller, 0, callee);

    assertEquals(0, code.count(Op.CALL));
    assertTrue(code.speculations().contains(callee.alive()));
    assertEquals(13581, code.apply(1, 10));
    Outcome exit = code.run(Word.TRUE, Word.TRUE);
    assertEquals(
        List.of("toy32@1+", "toy64@1"),
        positions(assertInstanceOf(Outcome.Deoptimized.class, exit)));
    assertEquals(1, new Evaluated(runner, caller, 0, callee.neverInlined()).count(Op.CALL));
  }
}
