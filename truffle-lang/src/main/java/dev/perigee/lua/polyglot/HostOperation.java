package dev.perigee.lua.polyglot;

import com.oracle.truffle.api.TruffleLanguage;
import com.oracle.truffle.api.interop.InteropException;
import com.oracle.truffle.api.interop.InteropLibrary;
import com.oracle.truffle.api.interop.UnsupportedMessageException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What Lua does to the host's values: their metamethods, and the table {@code java}. */
enum HostOperation {
  INDEX("__index", "index", 1),
  NEW_INDEX("__newindex", "change", 2),
  LENGTH("__len", "get length of", 0),
  PAIRS("__pairs", "iterate over", 0),
  CALL("__call", "call", 0),
  TO_STRING("__tostring", "print", 0),
  /** Either operand may be the host's. */
  CONCATENATE("__concat", "concatenate", 2),
  /** The body of a Lua function whose upvalue is the host's. */
  FUNCTION("host function", "call", 0),
  TYPE("type", "look up", 1),
  TO_TABLE("totable", "copy", 1),
  INSTANCE_OF("instanceof", "test against", 2);

  static final List<HostOperation> METAMETHODS =
      List.of(INDEX, NEW_INDEX, LENGTH, PAIRS, CALL, TO_STRING, CONCATENATE);

  private static final InteropLibrary INTEROP = InteropLibrary.getUncached();

  private final String luaName;
  private final String verb;
  private final int leastArguments;

  HostOperation(String luaName, String verb, int leastArguments) {
    this.luaName = luaName;
    this.verb = verb;
    this.leastArguments = leastArguments;
  }

  String luaName() {
    return luaName;
  }

  String verb() {
    return verb;
  }

  /** Missing ones are nil. */
  int leastArguments() {
    return leastArguments;
  }

  /** Whether Lua's first argument is a host object, which is then not among the arguments. */
  boolean takesSelf() {
    return compareTo(CONCATENATE) < 0;
  }

  /** A {@link ValueArray} stands for several results. */
  Object apply(TruffleLanguage.Env env, @Nullable Foreign self, Object[] arguments)
      throws InteropException {
    return switch (this) {
      case CALL, FUNCTION -> Objects.requireNonNull(self).call(arguments);
      case INDEX -> access(self).get(env, arguments[0]);
      case NEW_INDEX -> access(self).set(arguments[0], arguments[1]);
      case LENGTH -> access(self).length();
      case PAIRS -> ForeignIteration.of(Objects.requireNonNull(self).object());
      case TO_STRING -> text(Objects.requireNonNull(self).object());
      case CONCATENATE -> concatenate(arguments[0], arguments[1]);
      case TYPE -> JavaLibrary.type(env, arguments[0]);
      case TO_TABLE -> TableCopy.of(env, arguments[0]);
      case INSTANCE_OF -> INTEROP.isMetaInstance(arguments[1], arguments[0]);
    };
  }

  private static ForeignAccess access(@Nullable Foreign self) {
    ForeignType type = Objects.requireNonNull(Objects.requireNonNull(self).type());
    return new ForeignAccess(self.object(), type, type.interop());
  }

  /** So that {@code "failed: " .. err} works on a host exception as it does on a message. */
  private static String concatenate(Object left, Object right) throws InteropException {
    boolean leftIsText = INTEROP.isString(left);
    Object other = leftIsText ? right : left;
    if (!INTEROP.isException(other) || !leftIsText && !INTEROP.isString(right)) {
      throw new Refusal("attempt to concatenate a host object value");
    }
    return leftIsText ? INTEROP.asString(left) + text(right) : text(left) + INTEROP.asString(right);
  }

  private static String text(Object object) throws UnsupportedMessageException {
    return INTEROP.asString(INTEROP.toDisplayString(object));
  }
}
