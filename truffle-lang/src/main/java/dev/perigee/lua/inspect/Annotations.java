package dev.perigee.lua.inspect;

import dev.perigee.jit.ir.SourcePoint;
import dev.perigee.jit.trace.CompilationTrace;
import dev.perigee.jit.trace.Remark;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** All that is to be said about each line. */
final class Annotations {
  private final Map<Line, Map<Note, Long>> notes = new HashMap<>();
  private final Map<Chunk, NavigableSet<Integer>> marked = new HashMap<>();

  Annotations(Journal journal, Profile profile, Sources sources) {
    profile.lines.keySet().forEach(this::mark);
    profile.functions.keySet().forEach(function -> mark(function.line()));
    Map<List<Object>, CompilationTrace> latest = new LinkedHashMap<>();
    for (CompilationTrace trace : journal.compilations) {
      Definition function = sources.define(trace.entry().function());
      mark(function.line());
      mark(sources.lineOf(trace.entry()));
      if (trace.failure() == null) {
        latest.put(List.of(function, trace.entry().pc()), trace);
      } else if (trace.code() == null) {
        String text = "Could not compile " + function.name() + ": " + trace.failure();
        add(function.line(), new Note(Note.Mood.SETBACK, "not compiled", text), 0);
      }
    }
    // What earlier code of the same function did no longer matters.
    for (CompilationTrace trace : latest.values()) {
      Definition root = sources.define(trace.entry().function());
      for (Remark remark : trace.remarks()) {
        SourcePoint own = remark.point().inSource();
        boolean inlined = own != null && own.function() != trace.entry().function();
        Note note = Note.of(remark, sources);
        // Loops are copied and calls inlined, so a count of remarks would mean nothing.
        add(sources.lineOf(remark.point()), inlined ? note.within(root) : note, 0);
      }
    }
    journal.setbacks.forEach(
        (setback, count) -> {
          String verb = setback.dropped() ? "Dropped" : "Left";
          String text = verb + " the code of " + setback.code() + ": " + setback.cause();
          add(setback.line(), new Note(Note.Mood.SETBACK, "deoptimized", text), count);
        });
  }

  private void mark(@Nullable Line line) {
    if (line != null) {
      marked.computeIfAbsent(line.chunk(), _ -> new TreeSet<>()).add(line.number());
    }
  }

  private void add(@Nullable Line line, Note note, long count) {
    if (line != null) {
      mark(line);
      notes.computeIfAbsent(line, _ -> new LinkedHashMap<>()).merge(note, count, Long::sum);
    }
  }

  Set<Chunk> chunks() {
    return marked.keySet();
  }

  /** The lines that have time or notes, or that something links to. */
  NavigableSet<Integer> markedIn(Chunk chunk) {
    return marked.get(chunk);
  }

  /** With their counts, the most important first. */
  List<Map.Entry<Note, Long>> at(Line line) {
    return notes.getOrDefault(line, Map.of()).entrySet().stream()
        .sorted(Comparator.comparing(entry -> entry.getKey().mood()))
        .toList();
  }

  /** The words for a line's margin. */
  void writeBadges(Html html, Line line) {
    Set<String> shown = new HashSet<>();
    for (Map.Entry<Note, Long> entry : at(line)) {
      Note note = entry.getKey();
      if (note.mood() != Note.Mood.DETAIL && shown.add(note.badge())) {
        html.element("span", "badge " + note.mood(), note.badge());
      }
    }
  }
}
