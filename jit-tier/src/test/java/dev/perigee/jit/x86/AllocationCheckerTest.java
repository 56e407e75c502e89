package dev.perigee.jit.x86;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.perigee.gc.stack.SafepointMap;
import dev.perigee.jit.code.CodeCache;
import dev.perigee.jit.ir.IrParser;
import dev.perigee.jit.ir.Type;
import dev.perigee.jit.machine.Instruction;
import dev.perigee.jit.machine.Location;
import dev.perigee.jit.machine.MachineBlock;
import dev.perigee.jit.machine.MachineFunction;
import dev.perigee.jit.machine.Move;
import dev.perigee.jit.regalloc.AllocationChecker;
import dev.perigee.jit.regalloc.FrameSlots;
import dev.perigee.jit.regalloc.RegisterAllocator;
import dev.perigee.jit.x86.X86Instruction.Form;
import java.util.Arrays;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Each test plants one fault in an allocation that has just passed. */
class AllocationCheckerTest {
  private static final String PROGRAM =
      """
      entry:
        n = incoming #1
        a = incoming #2
        b = incoming #3
        p = derive a, n ^a
        jump -> head
      head *100:
        x:int = phi n, y
        y:int = phi 7, x
        atPoll = state[poll] a, b
        poll @atPoll
        word = load[value fields] p, 16
        unbuilt = virtual_object[8 0:value] word
        atGuard = state[guard] unbuilt
        sane = less x, 99
        guard sane #1 @atGuard
        more = less x, y
        branch more -> again, done
      again *99:
        jump -> head
      done:
        atCall = state[call] b
        call 9437184, 1, 0 @atCall
        difference = subtract x, y
        return 2, difference, a
      """;

  private final MachineFunction function = new MachineFunction(IrParser.parse(PROGRAM), Set.of());
  private FrameSlots slots;
  private UnaryOperator<SafepointMap> tamper = UnaryOperator.identity();

  @BeforeEach
  void allocate() {
    assumeTrue(X86Backend.forHost() != null, "needs x86-64 Linux");
    new Patterns(function).run();
    new Selector(function, Features.BASELINE, new CodeCache(1 << 16)).run();
    slots = RegisterAllocator.allocate(function, Registers.FOR_GUESTS);
    assertDoesNotThrow(this::check);
  }

  private void check() {
    FrameLayout frame = new FrameLayout(function, slots);
    AllocationChecker.check(
        function, Registers.FOR_GUESTS, slots, site -> tamper.apply(frame.mapOf(site.live)));
  }

  private void assertReports(String fault) {
    String message = assertThrows(IllegalStateException.class, this::check).getMessage();
    assertTrue(message.contains(fault), message);
  }

  private Instruction first(Form form) {
    return function.blocks().stream()
        .flatMap(block -> block.instructions.stream())
        .filter(instruction -> instruction instanceof X86Instruction x86 && x86.form == form)
        .findFirst()
        .orElseThrow();
  }

  private MachineBlock backEdge() {
    return function.blocks().get(1).predecessors.getLast();
  }

  private static int[] withoutFirst(int[] items) {
    return Arrays.copyOfRange(items, 1, items.length);
  }

  @Test
  void inputInAnotherRegister() {
    first(Form.PLAIN).inputLocations[0] = Registers.SCRATCH;
    assertReports("an input wants");
  }

  @Test
  void argumentOutsideTheConvention() {
    first(Form.CALL).inputLocations = new int[] {Registers.RBX, Registers.RBX};
    assertReports("cannot take it");
  }

  @Test
  void liveValueInAClobberedRegister() {
    first(Form.GUARD).clobbers = 1L << first(Form.PLAIN).inputLocations[0];
    assertReports("which holds []");
  }

  @Test
  void phisThatAreNotSwappedOnTheBackEdge() {
    assertTrue(backEdge().instructions.removeIf(Move.class::isInstance));
    assertReports("wants");
  }

  @Test
  void spillThatOnlyThePollsSlowPathMakes() {
    for (MachineBlock block : function.blocks()) {
      block.instructions.removeIf(step -> step instanceof Move move && Location.isHome(move.to));
    }
    assertReports("which holds []");
  }

  @Test
  void registerThatAPollDoesNotSave() {
    Instruction poll = first(Form.POLL);
    for (int i = 0; i < poll.live.length; i++) {
      if (function.values().type(poll.live[i]) == Type.INT) {
        poll.liveLocations[i] = Location.homeOf(poll.live[i]);
      }
    }
    assertReports("wants");
  }

  @Test
  void fieldOfAVirtualObjectThatTheSiteMisplaces() {
    first(Form.GUARD).stateRegisters = Instruction.NONE;
    assertReports("no slot");
  }

  @Test
  void referenceMissingFromTheMap() {
    tamper = map -> map.derived().length > 0 ? map : mapOf(withoutFirst(map.values()));
    assertReports("which holds []");
  }

  @Test
  void derivedPointerMissingFromTheMap() {
    tamper = map -> mapOf(map.values());
    assertReports("an input wants");
  }

  @Test
  void derivedPointerWithAnotherBase() {
    tamper =
        map -> {
          int other = map.values()[map.values()[0] == map.derived()[1] ? 1 : 0];
          return mapOf(map.values(), map.derived()[0], other);
        };
    assertReports("wrong base");
  }

  @Test
  void baseMissingFromTheMap() {
    tamper = map -> mapOf(Instruction.NONE, map.derived());
    assertReports("wrong base");
  }

  @Test
  void pointerListedAsAReference() {
    tamper = map -> mapOf(new int[] {map.derived()[0]});
    assertReports("no word");
  }

  @Test
  void referenceListedTwice() {
    tamper = map -> mapOf(new int[] {map.values()[0], map.values()[0]});
    assertReports("twice");
  }

  private static SafepointMap mapOf(int[] values, int... derived) {
    return new SafepointMap(values, derived);
  }
}
