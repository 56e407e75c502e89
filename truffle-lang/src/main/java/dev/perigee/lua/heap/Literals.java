package dev.perigee.lua.heap;

import dev.perigee.gc.memory.Word;
import dev.perigee.jit.guest.HeapConstant;
import dev.perigee.jit.guest.Speculation;
import dev.perigee.lua.bytecode.Constant;
import java.util.HashMap;
import java.util.Map;

/**
 * The one object that a context has for each string or wide integer that its code spells out. The
 * pool is weak: whoever takes an object from it keeps that alive.
 */
public final class Literals {
  private final long vm;
  private final Constants constants;

  /** By a digest, so that no copy of a string outlives its chunk. The first to claim one wins. */
  private final Map<Long, HeapConstant> pool = new HashMap<>();

  Literals(long vm, Constants constants) {
    this.vm = vm;
    this.constants = constants;
  }

  /** A literal's value, which is a new object if it is a long string or a wide integer. */
  public long create(Constant literal) {
    if (literal instanceof Constant.Text(String bytes)) {
      return Strings.of(vm, bytes);
    } else if (literal instanceof Constant.Int(long value)) {
      return Word.ofInteger(vm, value);
    } else if (literal instanceof Constant.Real(double value)) {
      return Word.ofFloat(Word.canonical(value));
    }
    return literal instanceof Constant.Bool(boolean value) ? Word.ofBoolean(value) : Word.NIL;
  }

  /** The constant of the pool's equal of a string or a wide integer. */
  public HeapConstant pooled(long object) {
    if (Values.isShortString(object)) {
      return constants.of(object);
    }
    long digest =
        Word.isInteger(object)
            ? Word.asInteger(object)
            : Strings.length(object) << Integer.SIZE | Strings.hash(vm, object);
    HeapConstant known = pool.get(digest);
    if (known != null) {
      return Values.rawEquals(known.get(vm), object) ? known : constants.of(object);
    }
    HeapConstant constant = constants.of(object);
    pool.put(digest, constant);
    constant.alive().add(new Removal(digest));
    return constant;
  }

  private final class Removal implements Speculation.Dependent {
    private final long digest;

    Removal(long digest) {
      this.digest = digest;
    }

    @Override
    public void invalidate() {
      pool.remove(digest);
    }
  }
}
