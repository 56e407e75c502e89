package dev.perigee.lua.lib.string;

import com.oracle.truffle.api.CompilerDirectives;
import dev.perigee.gc.memory.Word;
import dev.perigee.gc.stack.Frame;
import dev.perigee.jit.guest.InstructionNode;
import dev.perigee.lua.builtins.Checks;
import dev.perigee.lua.heap.Concatenation;
import dev.perigee.lua.heap.LuaType;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.nodes.Arguments;
import dev.perigee.lua.nodes.CallSite;
import dev.perigee.lua.nodes.Destination;
import dev.perigee.lua.nodes.KeyedReader;
import dev.perigee.lua.runtime.Builtin;
import dev.perigee.lua.runtime.BuiltinFunction;
import dev.perigee.lua.runtime.LuaFunction;
import dev.perigee.lua.runtime.Nesting;

/**
 * {@code string.gsub}. The first instruction does all the work for a template. For a function or a
 * table, the second runs once for each match, so that each call site inlines its own callback.
 */
enum Substitution implements Builtin {
  GSUB;

  private static final int NEXT_MATCH = 1;

  private static final int SUBJECT = 1;
  private static final int PROGRAM = 2;
  private static final int REPLACER = 3;
  private static final int LIMIT = 4;
  private static final int COUNT = 5;
  private static final int BUFFER = 6;

  /** The buffer stands for the subject up to this offset. */
  private static final int COPIED = 7;

  private static final int MATCH_START = 8;

  /** -1 before the first match. */
  private static final int MATCH_END = 9;

  @Override
  public int registerCount() {
    return MATCH_END + 1;
  }

  @Override
  public boolean repeats(int pc) {
    return pc == NEXT_MATCH;
  }

  @Override
  public InstructionNode[] build(BuiltinFunction function) {
    return new InstructionNode[] {new Start(function), new NextMatch(function)};
  }

  private static final class Start extends StringNode {
    private static final int TEMPLATE = SUBCLASS_PATH;
    private static final int CALLBACK = SUBCLASS_PATH << 1;

    Start(BuiltinFunction function) {
      super(function);
    }

    @Override
    public boolean isRepeatable() {
      return true;
    }

    @Override
    public int execute(long vm, long frame) {
      long subject = string(vm, 0);
      long pattern = string(vm, 1);
      long replacer = argument(vm, 2);
      long most = Strings.length(subject) + 1;
      long wanted = Math.max(integer(vm, 3, most), 0);
      long program = PatternCache.programOf(vm, pattern, true);
      long limit = Math.min(wanted, Program.field(program, Program.ANCHORED) != 0 ? 1 : most);
      if (Concatenation.accepts(replacer)) {
        enter(TEMPLATE);
        long string = Replacement.ofAll(vm, program, subject, string(vm, 2), limit);
        long count = Replacement.outcome(vm, string);
        PatternFault.check(context, count);
        return results(vm, string, Word.ofSmallInteger(count));
      } else if (!Values.isFunction(replacer) && !Values.isTable(replacer)) {
        CompilerDirectives.transferToInterpreter();
        throw Checks.wrongType(context, 2, "string/function/table", exactArgument(vm, 2));
      }
      enter(CALLBACK);
      Frame.set(frame, SUBJECT, subject);
      Frame.set(frame, PROGRAM, program);
      Frame.set(frame, REPLACER, replacer);
      setOffset(frame, LIMIT, limit);
      setOffset(frame, COUNT, 0);
      setOffset(frame, COPIED, 0);
      setOffset(frame, MATCH_START, 0);
      setOffset(frame, MATCH_END, -1);
      Nesting.enter(vm);
      return NEXT_MATCH;
    }
  }

  private static final class NextMatch extends StringNode implements Destination {
    private static final int FUNCTION = SUBCLASS_PATH;
    private static final int TABLE = SUBCLASS_PATH << 1;

    private final CaptureList captures = new CaptureList(context);
    @Child private CallSite site;
    @Child private KeyedReader reader = new KeyedReader(this);

    NextMatch(BuiltinFunction function) {
      super(function);
      site = new CallSite(function, NEXT_MATCH, false);
    }

    @Override
    public boolean takesValues() {
      return false;
    }

    @Override
    public int execute(long vm, long frame) {
      long subject = Frame.get(frame, SUBJECT);
      long program = Frame.get(frame, PROGRAM);
      long count = offset(frame, COUNT);
      long end = offset(frame, MATCH_END);
      long match =
          count < offset(frame, LIMIT)
              ? Matcher.search(vm, program, subject, Math.max(end, 0), end)
              : Match.NONE;
      if (match < 0) {
        PatternFault.check(context, match);
        Nesting.leave(vm);
        long buffer = Frame.get(frame, BUFFER);
        long string = Replacement.finish(vm, buffer, subject, offset(frame, COPIED));
        return results(vm, string, Word.ofSmallInteger(count));
      }
      setOffset(frame, COUNT, count + 1);
      setOffset(frame, MATCH_START, Match.start(match));
      setOffset(frame, MATCH_END, Match.end(match));
      long replacer = Frame.get(frame, REPLACER);
      if (Values.isFunction(replacer)) {
        enter(FUNCTION);
        CaptureList.set(vm, subject, match, captures.count(program));
        return site.call(vm, frame, replacer, Arguments.READY);
      }
      enter(TABLE);
      return reader.index(vm, frame, replacer, key(vm, program, subject, match));
    }

    private long key(long vm, long program, long subject, long match) {
      if (Captures.isUnfinished(program, 0)) {
        PatternFault.check(context, PatternFault.UNFINISHED_CAPTURE.code());
      }
      return Captures.count(program) == 0
          ? Captures.wholeMatch(vm, subject, match)
          : Captures.value(vm, subject, 0);
    }

    @Override
    public int resume(long vm, long frame) {
      return deliver(vm, frame, argument(vm, 0));
    }

    @Override
    public int deliver(long vm, long frame, long value) {
      if (!Word.isTruthy(value)) {
        return NEXT_MATCH;
      } else if (!Concatenation.accepts(value)) {
        CompilerDirectives.transferToInterpreter();
        String type = LuaType.of(value).text();
        throw Checks.error(context, "invalid replacement value (a " + type + ")");
      }
      long buffer = Frame.get(frame, BUFFER);
      long subject = Frame.get(frame, SUBJECT);
      long from = offset(frame, COPIED);
      long to = offset(frame, MATCH_START);
      Frame.set(frame, BUFFER, Replacement.add(vm, buffer, subject, from, to, value));
      Frame.set(frame, COPIED, Frame.get(frame, MATCH_END));
      return NEXT_MATCH;
    }

    @Override
    public LuaFunction function() {
      return function;
    }

    @Override
    public int pc() {
      return NEXT_MATCH;
    }
  }
}
