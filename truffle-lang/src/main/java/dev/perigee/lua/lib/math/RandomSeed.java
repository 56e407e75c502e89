package dev.perigee.lua.lib.math;

import dev.perigee.lua.builtins.Call;
import dev.perigee.lua.builtins.JavaBuiltin;

/** {@code randomseed}. */
enum RandomSeed implements JavaBuiltin {
  RANDOMSEED;

  @Override
  public void call(Call call) {
    boolean given = call.count() > 0;
    long first = given ? call.integer(0) : System.nanoTime();
    long second = given ? call.integer(1, 0) : Xoshiro.next(call.vm());
    Xoshiro.seed(call.vm(), first, second);
    call.pushInteger(first);
    call.pushInteger(second);
  }
}
