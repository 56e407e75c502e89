package dev.perigee.lua.host;

/** A time zone's state at one moment. */
public record Zone(int offsetSeconds, boolean isDaylightSaving, String name) {}
