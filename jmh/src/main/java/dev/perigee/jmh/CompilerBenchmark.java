package dev.perigee.jmh;

import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;

/** The whole pipeline, from profiled nodes to installed code, over all that a program compiled. */
public class CompilerBenchmark extends WorkloadBenchmark {
  @Param public Program program = Program.OBJECTS;

  @Override
  Workload open() {
    return Workload.compiled(program, List.of()).settle();
  }

  @Benchmark
  public long compile() {
    return workload().jit().compileAgain();
  }
}
