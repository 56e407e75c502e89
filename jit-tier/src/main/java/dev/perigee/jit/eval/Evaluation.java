package dev.perigee.jit.eval;

import dev.perigee.jit.guest.Speculation;
import dev.perigee.jit.ir.Graph;
import java.util.List;

/** A function's graph, and the speculations on which it is right. */
public record Evaluation(Graph graph, List<Speculation> speculations) {}
