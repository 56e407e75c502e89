package dev.perigee.lua.polyglot;

import com.oracle.truffle.api.TruffleLanguage;
import com.oracle.truffle.api.interop.InteropException;
import com.oracle.truffle.api.interop.InteropLibrary;
import dev.perigee.lua.heap.Tables;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The contents of a host's array, list or map, on their way to becoming a table. They are read
 * first, because reading runs the host's code, during which a table could move.
 *
 * @param keys null if the values are a sequence
 */
record TableCopy(@Nullable List<Object> keys, List<Object> values) {
  static TableCopy of(TruffleLanguage.Env env, Object object) throws InteropException {
    InteropLibrary interop = InteropLibrary.getUncached(object);
    if (interop.hasArrayElements(object)) {
      return new TableCopy(null, elements(env, object, interop));
    } else if (!interop.hasHashEntries(object)) {
      throw new Refusal("bad argument #1 to 'totable' (host array, list or map expected)");
    }
    InteropLibrary any = InteropLibrary.getUncached();
    List<Object> keys = new ArrayList<>();
    List<Object> values = new ArrayList<>();
    for (Object all = interop.getHashEntriesIterator(object); any.hasIteratorNextElement(all); ) {
      Object entry = any.getIteratorNextElement(all);
      keys.add(any.readArrayElement(entry, 0));
      values.add(any.readArrayElement(entry, 1));
    }
    return new TableCopy(keys, values);
  }

  private static List<Object> elements(
      TruffleLanguage.Env env, Object object, InteropLibrary interop) throws InteropException {
    long size = interop.getArraySize(object);
    // Primitives need no conversion, and no permission beyond the one to read the array.
    Object[] boxed =
        switch (env.isHostObject(object) ? env.asHostObject(object) : object) {
          case int[] numbers -> boxed(numbers.length, i -> numbers[i]);
          case long[] numbers -> boxed(numbers.length, i -> numbers[i]);
          case double[] numbers -> boxed(numbers.length, i -> numbers[i]);
          default -> null;
        };
    if (boxed != null) {
      return Arrays.asList(boxed);
    }
    List<Object> values = new ArrayList<>();
    for (long index = 0; index < size; index++) {
      values.add(interop.readArrayElement(object, index));
    }
    return values;
  }

  private static Object[] boxed(int length, IntFunction<Object> element) {
    Object[] all = new Object[length];
    Arrays.setAll(all, element);
    return all;
  }

  long toTable(Marshal marshal, long vm) {
    long table = Tables.create(vm);
    for (int i = 0; i < values.size(); i++) {
      long value = marshal.toLua(values.get(i));
      if (keys == null) {
        Tables.setInteger(vm, table, i + 1, value);
      } else {
        Tables.set(vm, table, marshal.toLua(keys.get(i)), value);
      }
    }
    return table;
  }
}
