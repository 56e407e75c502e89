package dev.perigee.jmh;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;

/** A technique's program compiled without it; {@link CompiledBenchmark} has the time with it. */
public class TechniqueBenchmark extends SettledBenchmark {
  @Param public Technique technique = Technique.SCALAR_EVOLUTION;

  @Override
  Workload open() {
    return Workload.compiled(technique.program, technique.switches).settle();
  }

  @Benchmark
  public long run() {
    return workload().run();
  }
}
