package dev.perigee.jmh;

import java.util.Locale;

/** Microseconds, and half the width of their 99.9% confidence interval. */
record Score(double micros, double error) {
  @Override
  public String toString() {
    return String.format(Locale.ROOT, "%,.1f ± %.1f", micros, error);
  }

  String inNanos() {
    return String.format(Locale.ROOT, "%,.0f ± %,.0f", micros * 1000, error * 1000);
  }

  /** How many times as long this takes as the other. */
  String over(Score other) {
    return String.format(Locale.ROOT, "%.2fx", micros / other.micros);
  }
}
