package dev.perigee.lua.script;

import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import javax.script.Bindings;
import org.graalvm.polyglot.Value;
import org.jspecify.annotations.Nullable;

/** The global table as bindings. The standard library is not listed, so clearing them keeps it. */
final class GlobalBindings extends AbstractMap<String, @Nullable Object> implements Bindings {
  private final Value table;
  private final Value rawGet;
  private final Value rawSet;
  private final Value isStandard;

  GlobalBindings(Value table, Value scopes) {
    this.table = table;
    rawGet = scopes.getMember("rawget");
    rawSet = scopes.getMember("rawset");
    isStandard = scopes.getMember("isStandard");
  }

  /** Refuses what {@link Bindings} says is no name. */
  private static String name(@Nullable Object key) {
    String name = (String) Objects.requireNonNull(key, "key can not be null");
    if (name.isEmpty()) {
      throw new IllegalArgumentException("key can not be empty");
    }
    return name;
  }

  @Override
  public @Nullable Object get(Object key) {
    return rawGet.execute(table, name(key)).as(Object.class);
  }

  @Override
  public boolean containsKey(Object key) {
    return get(key) != null;
  }

  @Override
  public @Nullable Object put(String key, @Nullable Object value) {
    Object previous = get(key);
    rawSet.execute(table, key, value);
    return previous;
  }

  @Override
  public @Nullable Object remove(Object key) {
    return put(name(key), null);
  }

  private List<String> names() {
    List<String> names = new ArrayList<>();
    for (String name : table.getMemberKeys()) {
      if (!name.isEmpty() && !isStandard.execute(name, table.getMember(name)).asBoolean()) {
        names.add(name);
      }
    }
    return names;
  }

  @Override
  public Set<Entry<String, @Nullable Object>> entrySet() {
    return new AbstractSet<>() {
      @Override
      public Iterator<Entry<String, @Nullable Object>> iterator() {
        return new Entries(names().iterator());
      }

      @Override
      public int size() {
        return names().size();
      }
    };
  }

  private final class Entries implements Iterator<Entry<String, @Nullable Object>> {
    private final Iterator<String> names;
    private String current = "";

    Entries(Iterator<String> names) {
      this.names = names;
    }

    @Override
    public boolean hasNext() {
      return names.hasNext();
    }

    @Override
    public Entry<String, @Nullable Object> next() {
      current = names.next();
      return new SimpleImmutableEntry<>(current, get(current));
    }

    @Override
    public void remove() {
      names.remove();
      put(current, null);
    }
  }
}
