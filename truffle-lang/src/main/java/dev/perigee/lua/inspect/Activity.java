package dev.perigee.lua.inspect;

/** What the program's thread spends time on. */
enum Activity {
  COMPILED("compiled code"),
  /** Work that compiled code hands over, such as growing a table, and the way to Java and back. */
  HELPERS("runtime helpers"),
  INTERPRETED("interpreter"),
  BUILTINS("builtins"),
  COLLECTOR("collector"),
  /** Parsing, and compiling while the program waits. */
  LOADING("parser and compiler");

  final String label;

  Activity(String label) {
    this.label = label;
  }
}
