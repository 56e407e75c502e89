package dev.perigee.lua.lib.debug;

import dev.perigee.gc.memory.Header;
import dev.perigee.gc.memory.Word;
import dev.perigee.jit.tier.FrameCursor;
import dev.perigee.lua.builtins.Call;
import dev.perigee.lua.builtins.JavaBuiltin;
import dev.perigee.lua.bytecode.Instruction;
import dev.perigee.lua.bytecode.Opcode;
import dev.perigee.lua.bytecode.Prototype;
import dev.perigee.lua.heap.Kind;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.heap.ValueLists;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.runtime.BuiltinFunction;
import dev.perigee.lua.runtime.CapturedVariable;
import dev.perigee.lua.runtime.Levels;
import dev.perigee.lua.runtime.LuaFunction;
import dev.perigee.lua.runtime.ScriptFunction;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** {@code debug.getlocal} and {@code debug.setlocal}. Variables are numbered from 1. */
final class Locals {
  private static final String TEMPORARY = "(temporary)";
  private static final String BUILTIN_TEMPORARY = "(C temporary)";

  private record Found(String name, Place place) {}

  private Locals() {}

  static void get(Call call) {
    Subject subject = Subject.of(call);
    int number = (int) call.integer(subject.firstArgument() + 1);
    long function = call.get(subject.firstArgument());
    if (Values.isFunction(function)) {
      pushParameterName(call, function, number);
      return;
    }
    Found found = find(call, subject, number);
    if (found == null) {
      call.push(Word.NIL);
    } else {
      call.push(found.name());
      call.push(found.place().get());
    }
  }

  static void set(Call call) {
    Subject subject = Subject.of(call);
    call.integer(subject.firstArgument());
    Found found = find(call, subject, (int) call.integer(subject.firstArgument() + 1));
    long value = call.any(subject.firstArgument() + 2);
    if (found == null) {
      call.push(Word.NIL);
    } else {
      found.place().set(call.vm(), value);
      call.push(found.name());
    }
  }

  static int countInScope(Prototype code, int pc) {
    int count = 0;
    for (Prototype.Local local : code.locals()) {
      count += isInScope(local, pc) ? 1 : 0;
    }
    return count;
  }

  private static boolean isInScope(Prototype.Local local, int pc) {
    return local.startPc() <= pc && pc < local.endPc();
  }

  private static void pushParameterName(Call call, long closure, int number) {
    Prototype code = new FunctionView(call.context().functionOf(closure)).prototype();
    boolean exists = code != null && number >= 1 && number <= code.parameterCount();
    String name = exists ? code.locals().get(number - 1).name() : null;
    call.push(name == null ? Word.NIL : Strings.of(call.vm(), name));
  }

  private static @Nullable Found find(Call call, Subject subject, int number) {
    call.context().coroutines().expand(subject.coroutine());
    FrameCursor frame = subject.frame(call);
    if (frame == null) {
      throw call.badArgument(subject.firstArgument(), "level out of range");
    }
    ScriptFunction script = new FunctionView(Levels.function(frame)).script();
    Hook hook = Hook.runningFor(subject.coroutine(), frame);
    if (hook != null && hook.transferred().saved() && number >= hook.transferred().first()) {
      int index = number - hook.transferred().first();
      String name = script == null ? BUILTIN_TEMPORARY : TEMPORARY;
      return index < hook.transferred().count()
          ? new Found(name, new Place.InTransit(hook, index))
          : null;
    } else if (script == null) {
      return findArgument(frame, number - 1);
    }
    return number < 0
        ? findVararg(frame, script, ~number)
        : findRegister(frame, script, number - 1);
  }

  /** Of the builtins, only those in plain Java keep their arguments. */
  private static @Nullable Found findArgument(FrameCursor frame, int index) {
    boolean keeps =
        frame.function() instanceof BuiltinFunction f && f.builtin() instanceof JavaBuiltin;
    long arguments = keeps ? frame.get(LuaFunction.VARARGS_REGISTER) : Word.NIL;
    return arguments != Word.NIL && Word.below(index, ValueLists.size(arguments))
        ? new Found(BUILTIN_TEMPORARY, new Place.Sealed(ValueLists.element(arguments, index)))
        : null;
  }

  private static @Nullable Found findVararg(FrameCursor frame, ScriptFunction script, int index) {
    return script.liveDuringCall(frame.pc()).get(LuaFunction.VARARGS_REGISTER)
            && index < ValueLists.size(frame.get(LuaFunction.VARARGS_REGISTER))
        ? new Found("(vararg)", new Place.Vararg(frame.frame(), index))
        : null;
  }

  private static @Nullable Found findRegister(
      FrameCursor frame, ScriptFunction script, int register) {
    Prototype code = script.prototype();
    int pc = frame.pc();
    String name = null;
    CapturedVariable captured = null;
    for (Prototype.Local local : code.locals()) {
      if (local.register() == register && isInScope(local, pc)) {
        name = Objects.requireNonNullElse(local.name(), TEMPORARY);
      }
      if (local.register() == register && holdsCell(local, pc)) {
        captured = script.captured(local.captured());
      }
    }
    Instruction instruction = code.code().get(pc);
    boolean calling = instruction.op() == Opcode.CALL || instruction.op() == Opcode.TAIL_CALL;
    if (name == null && !Word.below(register, calling ? instruction.a() : code.registerCount())) {
      return null;
    }
    Place place = placeOf(frame, ScriptFunction.FIRST_REGISTER + register, captured);
    return new Found(name == null ? TEMPORARY : name, place);
  }

  /** A local function's cell is there before its scope starts. */
  private static boolean holdsCell(Prototype.Local local, int pc) {
    return local.captured() >= 0 && local.cellPc() <= pc && pc < local.endPc();
  }

  private static Place placeOf(FrameCursor frame, int index, @Nullable CapturedVariable captured) {
    if (!frame.function().liveDuringCall(frame.pc()).get(index)) {
      return new Place.Sealed(Word.NIL);
    }
    long word = frame.get(index);
    if (!Word.isReference(word) || Header.kind(word) != Kind.INTERNAL) {
      return new Place.Register(frame.frame(), index);
    }
    return captured == null ? new Place.Sealed(Word.NIL) : new Place.Cell(word, captured);
  }
}
