package dev.perigee.lua.host;

/** How a command ended: with an exit code, or else by the signal of that number. */
public record Termination(boolean exited, int code) {}
