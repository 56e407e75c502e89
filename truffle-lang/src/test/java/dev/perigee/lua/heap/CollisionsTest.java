package dev.perigee.lua.heap;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perigee.gc.memory.Word;
import dev.perigee.jit.tier.JitOptions;
import dev.perigee.lua.builtins.Contexts;
import dev.perigee.lua.runtime.LuaContext;
import dev.perigee.lua.runtime.LuaOptions;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.LongUnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Keys chosen with knowledge of the hash functions leave no long run for a search to cross. */
class CollisionsTest {
  private static final int BITS = 12;
  private static final int KEYS = 1 << BITS;

  /** Multiplying by this undoes the hash part's first multiplier. */
  private static final long INVERSE =
      BigInteger.valueOf(0x9E37_79B9_7F4A_7C15L).modInverse(BigInteger.TWO.pow(64)).longValue();

  private final LuaContext context = Contexts.bare(LuaOptions.of(JitOptions.Mode.OFF));
  private final long vm = context.vm();
  private final long table = Tables.create(vm);

  @AfterEach
  void close() {
    context.close();
  }

  @Test
  void integersWithOneHome() {
    assertSpread(i -> Word.ofInteger(vm, i * INVERSE));
  }

  @Test
  void integersWithNeighbouringHomes() {
    // Removed keys make the part large first, so that no new key ever leaves its home.
    for (long i = 1; i <= KEYS + 2; i++) {
      Tables.set(vm, table, Word.ofInteger(vm, -i), Word.TRUE);
    }
    for (long i = 1; i <= KEYS + 2; i++) {
      Tables.set(vm, table, Word.ofInteger(vm, -i), Word.NIL);
    }
    int shift = Long.numberOfLeadingZeros(HashPart.size(HashPart.of(table))) + 1;
    assertSpread(i -> Word.ofInteger(vm, ((i << shift) + 1) * INVERSE));
  }

  @Test
  void floatsWithOneHome() {
    assertSpread(
        i -> {
          long word = i * INVERSE ^ i * INVERSE >>> 32;
          return Word.isFloat(word) && Double.isFinite(Word.asFloat(word)) ? word : Word.TRUE;
        });
  }

  @Test
  void stringsWhoseDifferencesCancelUnderAKnownMultiplier() {
    assertSpread(
        i -> {
          ByteBuffer bytes = ByteBuffer.allocate(BITS * 16).order(ByteOrder.LITTLE_ENDIAN);
          for (int bit = 0; bit < BITS; bit++) {
            long flip = i >> bit << 63;
            bytes.putLong(flip).putLong(flip ^ flip >>> 29);
          }
          return Strings.of(vm, bytes.array());
        });
  }

  private void assertSpread(LongUnaryOperator keys) {
    for (long i = 1; i <= KEYS; i++) {
      Tables.set(vm, table, keys.applyAsLong(i), Word.TRUE);
    }
    long hash = HashPart.of(table);
    long run = 0;
    for (long entry = 0; entry < HashPart.size(hash); entry++) {
      run = HashPart.keyAt(hash, entry) == Word.NIL ? 0 : run + 1;
      assertTrue(run < KEYS / 4, "a long run of keys");
    }
  }
}
