package dev.perigee.jmh;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CrossingTest {
  @ParameterizedTest
  @EnumSource
  void bothImplementationsDoTheSameWork(Crossing crossing) {
    PerigeeCrossingBenchmark perigee = new PerigeeCrossingBenchmark();
    LuajCrossingBenchmark luaj = new LuajCrossingBenchmark();
    perigee.crossing = crossing;
    luaj.crossing = crossing;
    perigee.setUp();
    luaj.setUp();
    assertNotEquals(0, luaj.run());
    assertEquals(luaj.run(), perigee.run());
    perigee.tearDown();
  }
}
