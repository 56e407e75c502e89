package dev.perigee.lua.lib.string;

import dev.perigee.gc.memory.Header;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.Helper;
import dev.perigee.jit.guest.Pure;
import dev.perigee.jit.guest.ReturnsWord;
import dev.perigee.lua.heap.Regions;
import dev.perigee.lua.heap.Roots;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.heap.Vectors;

/**
 * The programs of recent patterns, found by the identity of the pattern. Each hash has room for two
 * pairs of a pattern and its program, the newer first. A full collection drops the whole cache.
 */
final class PatternCache {
  private static final int BUCKETS = 128;
  private static final int BUCKET_WORDS = 4;

  private PatternCache() {}

  /** The {@link Program} of a pattern; see {@link PatternCompiler#compile}. */
  @Helper
  @Pure
  @ReturnsWord
  static long programOf(long vm, long pattern, boolean mayAnchor) {
    long cache = Roots.get(vm, Roots.PATTERNS);
    if (cache == Word.NIL) {
      cache = Vectors.ofNils(vm, Header.VALUES, BUCKETS * BUCKET_WORDS, Regions.LOOKUP);
      Roots.set(vm, Roots.PATTERNS, cache);
    }
    // The two readings of one pattern never share a bucket.
    long bucket = (Strings.hash(vm, pattern) + (mayAnchor ? 0 : 1) & BUCKETS - 1) * BUCKET_WORDS;
    if (get(cache, bucket) == pattern) {
      return get(cache, bucket + 1);
    } else if (get(cache, bucket + 2) == pattern) {
      return get(cache, bucket + 3);
    }
    long program = PatternCompiler.compile(vm, pattern, mayAnchor);
    setPair(vm, cache, bucket + 2, get(cache, bucket), get(cache, bucket + 1));
    setPair(vm, cache, bucket, pattern, program);
    return program;
  }

  private static long get(long cache, long index) {
    return Vectors.get(cache, index, Regions.LOOKUP);
  }

  private static void setPair(long vm, long cache, long index, long pattern, long program) {
    Vectors.set(vm, cache, index, pattern, Regions.LOOKUP);
    Vectors.set(vm, cache, index + 1, program, Regions.LOOKUP);
  }
}
