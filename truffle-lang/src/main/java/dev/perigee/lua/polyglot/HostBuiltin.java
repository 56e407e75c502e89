package dev.perigee.lua.polyglot;

import com.oracle.truffle.api.exception.AbstractTruffleException;
import com.oracle.truffle.api.interop.ArityException;
import com.oracle.truffle.api.interop.InteropException;
import com.oracle.truffle.api.interop.InvalidArrayIndexException;
import com.oracle.truffle.api.interop.UnknownIdentifierException;
import com.oracle.truffle.api.interop.UnsupportedTypeException;
import dev.perigee.lua.builtins.Call;
import dev.perigee.lua.builtins.JavaBuiltin;
import dev.perigee.lua.heap.Cells;
import dev.perigee.lua.host.Utf8;
import org.jspecify.annotations.Nullable;

/** Runs an operation on the host's side: no raw word is held meanwhile, so it may call Lua. */
record HostBuiltin(HostOperation operation, Embedding embedding) implements JavaBuiltin {
  @Override
  public String name() {
    return operation.luaName();
  }

  @Override
  public void call(Call call) {
    Marshal marshal = embedding.marshal();
    Foreign self = self(call);
    int first = operation.takesSelf() ? 1 : 0;
    int count = Math.max(call.count() - first, operation.leastArguments());
    Object[] arguments = count == 0 ? Foreign.NO_ARGUMENTS : new Object[count];
    for (int i = 0; i < count; i++) {
      arguments[i] = marshal.toHost(call.get(first + i));
    }
    Object result = perform(call, self, arguments);
    if (result instanceof ValueArray several) {
      marshal.pass(several.values());
    } else {
      marshal.pass(result);
    }
  }

  private @Nullable Foreign self(Call call) {
    Foreigners foreigners = embedding.marshal().foreigners();
    if (operation == HostOperation.FUNCTION) {
      Foreign function = foreigners.peerOf(Cells.get(call.cell(0)));
      if (function == null) {
        throw call.error("host function has lost its upvalue");
      }
      return function;
    } else if (!operation.takesSelf()) {
      return null;
    }
    Foreign object = foreigners.peerOf(call.get(0));
    if (object == null || object.type() == null) {
      throw call.wrongType(0, "host object");
    }
    return object;
  }

  private Object perform(Call call, @Nullable Foreign self, Object[] arguments) {
    Exception failure;
    embedding.leaveForHost();
    try {
      return operation.apply(embedding.env(), self, arguments);
    } catch (InteropException | Refusal | AbstractTruffleException e) {
      failure = e;
    } finally {
      embedding.returnFromHost();
    }
    if (failure instanceof AbstractTruffleException thrown) {
      throw embedding.errors().toLua(thrown);
    }
    throw call.error(Utf8.encode(describe(failure, self)));
  }

  private String describe(Exception failure, @Nullable Foreign self) {
    String callee = self instanceof Method ? "'" + self.object() + "'" : "a host function";
    return switch (failure) {
      case Refusal refusal -> refusal.getMessage();
      case ArityException arity ->
          "wrong number of arguments to " + callee + " (" + arity.getActualArity() + " given)";
      case UnsupportedTypeException type ->
          "bad value for the host" + (type.getMessage() == null ? "" : ": " + type.getMessage());
      case InvalidArrayIndexException index ->
          "index " + (index.getInvalidIndex() + 1) + " is out of range";
      case UnknownIdentifierException unknown ->
          "host object has no writable field '" + unknown.getUnknownIdentifier() + "'";
      default -> "attempt to " + operation.verb() + " a host object that does not allow it";
    };
  }
}
