package dev.perigee.jit.eval;

import dev.perigee.jit.guest.Speculation;
import dev.perigee.jit.ir.Graph;
import java.util.List;

/** A function's graph, the speculations on which it is right, and the functions in it. */
public record Evaluation(Graph graph, List<Speculation> speculations, int[] functionSlots) {}
