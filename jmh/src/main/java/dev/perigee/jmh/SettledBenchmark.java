package dev.perigee.jmh;

import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Warmup;

/**
 * A benchmark of code that is compiled before JMH starts to time it. It needs little warm-up, but
 * more forks, since where code and data happen to lie sways its time.
 */
@Fork(4)
@Warmup(iterations = 6, time = 250, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 6, time = 300, timeUnit = TimeUnit.MILLISECONDS)
public abstract class SettledBenchmark extends WorkloadBenchmark {}
