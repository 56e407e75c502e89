package dev.perigee.lua.nodes;

import com.oracle.truffle.api.dsl.Cached;
import com.oracle.truffle.api.dsl.GenerateInline;
import com.oracle.truffle.api.dsl.ImportStatic;
import com.oracle.truffle.api.dsl.NeverDefault;
import com.oracle.truffle.api.dsl.Specialization;
import dev.perigee.gc.memory.Header;
import dev.perigee.gc.memory.Word;
import dev.perigee.lua.heap.Kind;
import dev.perigee.lua.heap.Metamethod;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.number.Arithmetic;
import dev.perigee.lua.runtime.ScriptFunction;

/** {@code ==}. */
@GenerateInline(false)
@ImportStatic({Word.class, Values.class})
abstract class EqualNode extends ComparisonNode {
  private final boolean comparesWords;

  EqualNode(ScriptFunction function, int pc) {
    super(function, pc);
    comparesWords = left.isUnique() || right.isUnique();
  }

  @Override
  public final int execute(long vm, long frame) {
    long a = left.get(vm, frame);
    long b = right.get(vm, frame);
    return comparesWords ? branch(a == b) : executeOn(vm, frame, a, b);
  }

  abstract int executeOn(long vm, long frame, long a, long b);

  @Specialization(guards = {"isInteger(a)", "isInteger(b)"})
  final int integers(long vm, long frame, long a, long b) {
    return branch(Word.asInteger(a) == Word.asInteger(b));
  }

  @Specialization(guards = {"isFloat(a)", "isFloat(b)"})
  final int floats(long vm, long frame, long a, long b) {
    return branch(Word.asFloat(a) == Word.asFloat(b));
  }

  @Specialization(guards = {"isFloat(a)", "isInteger(b)"})
  final int floatAndInteger(long vm, long frame, long a, long b) {
    return branch(Arithmetic.equal(Word.asInteger(b), Word.asFloat(a)));
  }

  @Specialization(guards = {"isInteger(a)", "isFloat(b)"})
  final int integerAndFloat(long vm, long frame, long a, long b) {
    return branch(Arithmetic.equal(Word.asInteger(a), Word.asFloat(b)));
  }

  @Specialization(guards = {"isTable(a)", "isTable(b)"})
  final int tables(
      long vm,
      long frame,
      long a,
      long b,
      @Cached.Shared @Cached("createCall()") MetamethodCall call) {
    return objects(vm, frame, a, b, call);
  }

  @Specialization(guards = {"isUserdata(a)", "isUserdata(b)"})
  final int objects(
      long vm,
      long frame,
      long a,
      long b,
      @Cached.Shared @Cached("createCall()") MetamethodCall call) {
    long handler = a == b ? Word.NIL : call.find(vm, a, b);
    return handler == Word.NIL ? branch(a == b) : call.call(vm, frame, handler, a, b);
  }

  @Specialization(guards = "isUnique(a) || isUnique(b)")
  final int words(long vm, long frame, long a, long b) {
    return branch(a == b);
  }

  @Specialization(guards = "!mayHaveMetamethod(a, b)")
  final int others(long vm, long frame, long a, long b) {
    return branch(Values.rawEquals(a, b));
  }

  /** Nil, a boolean or a short string, which equals only the same word. */
  static boolean isUnique(long value) {
    return Word.isReference(value)
        ? Header.kind(value) == Kind.SHORT_STRING
        : Word.below(value, Word.FLOAT_OFFSET);
  }

  static boolean mayHaveMetamethod(long a, long b) {
    return Values.hasOwnMetatable(a) && Word.isReference(b) && Header.kind(a) == Header.kind(b);
  }

  @NeverDefault
  final MetamethodCall createCall() {
    return new MetamethodCall(this, Metamethod.EQ);
  }
}
