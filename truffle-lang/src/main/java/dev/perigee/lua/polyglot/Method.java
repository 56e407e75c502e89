package dev.perigee.lua.polyglot;

import com.oracle.truffle.api.interop.InteropException;
import com.oracle.truffle.api.interop.InteropLibrary;
import com.oracle.truffle.api.interop.UnknownIdentifierException;
import com.oracle.truffle.api.interop.UnsupportedMessageException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A Java method as a Lua function. An instance method takes its object first, as a colon passes it;
 * a static one, or a class's {@code new}, may be called with a dot or with a colon.
 */
final class Method extends Foreign {
  static final String CONSTRUCTOR = "new";

  private final String name;
  private final @Nullable Object owner;

  /** Only a static method has an owner, its class. */
  Method(String name, @Nullable Object owner) {
    super(name, null);
    this.name = name;
    this.owner = owner;
  }

  @Override
  Object call(Object[] arguments) throws InteropException {
    InteropLibrary interop = calls();
    if (owner != null) {
      Object[] given = arguments.length > 0 && arguments[0] == owner ? rest(arguments) : arguments;
      return name.equals(CONSTRUCTOR)
          ? interop.instantiate(owner, given)
          : interop.invokeMember(owner, name, given);
    }
    try {
      if (arguments.length > 0) {
        return interop.invokeMember(arguments[0], name, rest(arguments));
      }
    } catch (UnknownIdentifierException | UnsupportedMessageException expected) {
      // The first argument is not an object that has this method.
    }
    throw new Refusal("calling '" + name + "' on bad self (call methods with ':')");
  }

  private static Object[] rest(Object[] arguments) {
    return Arrays.copyOfRange(arguments, 1, arguments.length);
  }
}
