package dev.perigee.jit.eval;

import org.jspecify.annotations.Nullable;

/** One way in which a Java method returns; the value is null for void. */
record Outcome(Path path, @Nullable Object value) {}
