package dev.perigee.lua.polyglot;

import com.oracle.truffle.api.CompilerDirectives;
import com.oracle.truffle.api.exception.AbstractTruffleException;
import com.oracle.truffle.api.interop.ExceptionType;
import com.oracle.truffle.api.interop.InteropLibrary;
import com.oracle.truffle.api.interop.UnsupportedMessageException;
import dev.perigee.jit.guest.HeapConstant;
import dev.perigee.lua.builtins.Call;
import dev.perigee.lua.builtins.JavaBuiltin;
import dev.perigee.lua.heap.Concatenation;
import dev.perigee.lua.heap.LuaError;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.heap.ValueLists;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.host.Utf8;
import dev.perigee.lua.lib.base.ToString;
import dev.perigee.lua.runtime.LuaContext;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Carries errors both ways. One that crosses twice is what it was before. */
final class Errors implements JavaBuiltin {
  private static final InteropLibrary INTEROP = InteropLibrary.getUncached();

  private final Embedding embedding;
  private final LuaLanguage language;
  private final LuaContext context;
  private final long vm;
  private final HeapConstant handler;

  /** Where the error that is unwinding was raised. Memory errors skip handlers, and have none. */
  private List<LuaFrame> frames = List.of();

  /** The error that last came back from the host, which has the frames of its first raising. */
  private @Nullable LuaException returned;

  Errors(Embedding embedding, LuaLanguage language) {
    this.embedding = embedding;
    this.language = language;
    context = embedding.context();
    vm = context.vm();
    handler = context.closure(this);
  }

  /** The message handler for every call from the host. */
  long handler() {
    return handler.get(vm);
  }

  @Override
  public String name() {
    return "HANDLER";
  }

  @Override
  public void call(Call call) {
    frames = LuaFrame.capture(context, language);
    call.push(call.get(0));
  }

  /** Throws the error that a failed call has left in the transfer area. */
  RuntimeException toHost() {
    List<LuaFrame> raisedIn = frames;
    frames = List.of();
    long error = ValueLists.at(vm, 0);
    Object value = embedding.marshal().toHost(error);
    LuaException earlier = returned;
    returned = null;
    if (earlier != null
        && !earlier.frames().isEmpty()
        && Values.rawEquals(error, embedding.marshal().toLua(earlier.value()))) {
      raisedIn = earlier.frames();
    }
    RuntimeException exception =
        value instanceof AbstractTruffleException foreign
            ? foreign
            : new LuaException(describe(error), value, raisedIn);
    throw LuaFrame.throwThrough(raisedIn, exception);
  }

  private String describe(long error) {
    ValueLists.set(vm, error);
    boolean described =
        Concatenation.accepts(error)
            || context.tryCall(context.closure(Operation.DESCRIBE_ERROR).get(vm));
    return described
        ? Utf8.decode(Strings.toJava(ToString.raw(vm, ValueLists.at(vm, 0))))
        : "error in error handling";
  }

  /** What a builtin throws for an exception of the host's. No {@code pcall} catches a stop. */
  RuntimeException toLua(AbstractTruffleException thrown) {
    Object value = thrown;
    if (thrown instanceof LuaException own && own.belongsTo(embedding)) {
      returned = own;
      value = own.value();
    } else if (isStop(thrown)) {
      return thrown;
    }
    return LuaError.of(embedding.marshal().toLua(value));
  }

  private static boolean isStop(AbstractTruffleException thrown) {
    try {
      ExceptionType type = INTEROP.getExceptionType(thrown);
      return type == ExceptionType.INTERRUPT || type == ExceptionType.EXIT;
    } catch (UnsupportedMessageException e) {
      throw CompilerDirectives.shouldNotReachHere(e);
    }
  }
}
