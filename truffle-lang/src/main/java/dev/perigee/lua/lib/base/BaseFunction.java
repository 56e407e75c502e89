package dev.perigee.lua.lib.base;

import dev.perigee.jit.guest.InstructionNode;
import dev.perigee.lua.builtins.BuiltinNode;
import dev.perigee.lua.runtime.Builtin;
import dev.perigee.lua.runtime.BuiltinFunction;

/** The base functions that compile into their callers. */
public enum BaseFunction implements Builtin {
  ASSERT,
  GETMETATABLE,
  RAWEQUAL,
  RAWGET,
  RAWLEN,
  RAWSET,
  SELECT,
  SETMETATABLE,
  TONUMBER,
  TOSTRING,
  TYPE;

  @Override
  public InstructionNode[] build(BuiltinFunction function) {
    BuiltinNode node =
        switch (this) {
          case ASSERT -> new ArgumentNodes.Assert(function);
          case GETMETATABLE -> new MetatableNodes.Get(function);
          case RAWEQUAL -> new RawNodes.Equal(function);
          case RAWGET -> new RawNodes.Get(function);
          case RAWLEN -> new RawNodes.Length(function);
          case RAWSET -> new RawNodes.Store(function);
          case SELECT -> new ArgumentNodes.Select(function);
          case SETMETATABLE -> new MetatableNodes.Change(function);
          case TONUMBER -> new ToNumberNode(function);
          case TOSTRING -> new ToStringNode(function);
          case TYPE -> new ArgumentNodes.Type(function);
        };
    return node.alone();
  }
}
