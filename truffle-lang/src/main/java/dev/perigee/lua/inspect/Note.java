package dev.perigee.lua.inspect;

import dev.perigee.jit.guest.GuestFunction;
import dev.perigee.jit.trace.Remark;

/** One sentence about a line, with the word that stands for it in the margin. */
record Note(Mood mood, String badge, String text) {
  /** From the most to the least worth the reader's attention. */
  enum Mood {
    SETBACK,
    MISSED,
    DONE,
    /** Shown only once the line is opened. */
    DETAIL
  }

  static Note of(Remark remark, Sources sources) {
    String objection = remark.objection();
    String what = remark.what();
    if (remark.topic() == Remark.Topic.INLINING) {
      GuestFunction callee = remark.callee();
      String name = callee == null ? "the call" : sources.define(callee).toString();
      return objection == null
          ? new Note(Mood.DONE, "inlined", "Inlined " + name)
          : new Note(Mood.MISSED, "not inlined", "Did not inline " + name + ": " + objection);
    }
    Mood mood = objection == null ? Mood.DONE : Mood.MISSED;
    String text = objection == null ? inThePast(what) : "Could not " + what + ": " + objection;
    return switch (remark.topic()) {
      case ALLOCATION ->
          new Note(mood, objection == null ? "allocation removed" : "allocates", text);
      case BOUNDS_CHECK ->
          new Note(mood, objection == null ? "check removed" : "bounds check", text);
      case VECTORS -> new Note(mood, objection == null ? "vectorized" : "not vectorized", text);
      case INLINING, LOOP -> new Note(Mood.DETAIL, "loop", text);
    };
  }

  /** Says whose code it speaks of, since a line is compiled again wherever it is inlined. */
  Note within(Definition root) {
    return mood == Mood.DETAIL ? this : new Note(mood, badge, text + " [in " + root.name() + "]");
  }

  /** The passes name their work with a verb first. */
  private static String inThePast(String what) {
    String verb = what.split(" ")[0];
    String past =
        verb.equals("take") ? "took" : verb.replaceFirst("y$", "i").replaceFirst("e?$", "ed");
    return Character.toUpperCase(past.charAt(0))
        + past.substring(1)
        + what.substring(verb.length());
  }
}
