package dev.perigee.jmh;

import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;

/** Each program as machine code. */
public class CompiledBenchmark extends SettledBenchmark {
  @Param public Program program = Program.RECURSION;

  @Override
  Workload open() {
    return Workload.compiled(program, List.of()).settle();
  }

  @Benchmark
  public long run() {
    return workload().run();
  }
}
