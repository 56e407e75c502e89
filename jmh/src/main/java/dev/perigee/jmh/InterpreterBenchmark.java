package dev.perigee.jmh;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;

/** Each program with the JIT off. */
public class InterpreterBenchmark extends WorkloadBenchmark {
  @Param public Program program = Program.RECURSION;

  @Override
  Workload open() {
    return Workload.interpreted(program);
  }

  @Benchmark
  public long run() {
    return workload().run();
  }
}
