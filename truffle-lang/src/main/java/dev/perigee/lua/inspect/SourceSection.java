package dev.perigee.lua.inspect;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The chunks, hottest first, with each line's heat and notes. */
final class SourceSection {
  static final int MAX_CHARACTERS = 4 << 20;
  static final int MAX_NOTES = 12;

  /** Lines shown on each side of one that has something to say. */
  private static final int CONTEXT = 3;

  private static final int SHORTEST_FOLD = 8;

  /** Longer stretches with nothing to say are left out. */
  static final int LONGEST_FOLD = 400;

  private final Html html;
  private final Profile profile;
  private final Annotations annotations;
  private final long hottestLine;
  private final int limit;

  SourceSection(Html html, Profile profile, Annotations annotations) {
    this.html = html;
    this.profile = profile;
    this.annotations = annotations;
    hottestLine = profile.lines.values().stream().mapToLong(Times::total).max().orElse(1);
    limit = html.size() + MAX_CHARACTERS;
  }

  void write() {
    Map<Chunk, Long> times = new HashMap<>();
    profile.lines.forEach((line, time) -> times.merge(line.chunk(), time.total(), Long::sum));
    List<Chunk> chunks = new ArrayList<>(annotations.chunks());
    chunks.sort(
        Comparator.<Chunk>comparingLong(chunk -> -times.getOrDefault(chunk, 0L))
            .thenComparingInt(chunk -> chunk.index));
    for (int i = 0; i < chunks.size(); i++) {
      if (html.size() > limit) {
        html.element("p", "cut", (chunks.size() - i) + " more chunks did not fit in the page.");
        return;
      }
      Chunk chunk = chunks.get(i);
      boolean opens = i == 0 && annotations.markedIn(chunk).size() < LONGEST_FOLD;
      html.markup(opens ? "<details class=\"box\" open>" : "<details class=\"box\">");
      html.markup("<summary>")
          .element("span", "share", profile.share(times.getOrDefault(chunk, 0L)));
      html.element("b", "", chunk.name);
      html.element(
          "span", "dim", chunk.lineCount() == 0 ? "no source" : chunk.lineCount() + " lines");
      html.markup("</summary><div class=\"source\">\n");
      writeLines(chunk);
      html.markup("</div></details>\n");
    }
  }

  private void writeLines(Chunk chunk) {
    int next = 1;
    for (int number : annotations.markedIn(chunk)) {
      if (html.size() > limit) {
        html.element("p", "cut", "The lines from " + next + " on did not fit in the page.");
        return;
      }
      writeQuiet(chunk, next, Math.min(number, chunk.lineCount() + 1));
      writeLine(new Line(chunk, number));
      next = number + 1;
    }
    writeQuiet(chunk, next, chunk.lineCount() + 1);
  }

  /** The end is exclusive. */
  private void writeQuiet(Chunk chunk, int start, int end) {
    int first = start + CONTEXT;
    int last = end - CONTEXT;
    if (last - first < SHORTEST_FOLD) {
      writePlain(chunk, start, end);
      return;
    }
    writePlain(chunk, start, first);
    // Half the room is kept for the lines that matter.
    if (last - first > LONGEST_FOLD || html.size() > limit - MAX_CHARACTERS / 2) {
      html.element("div", "fold", (last - first) + " lines left out");
    } else {
      html.markup("<details>").element("summary", "fold", "show " + (last - first) + " lines");
      writePlain(chunk, first, last);
      html.markup("</details>\n");
    }
    writePlain(chunk, last, end);
  }

  private void writePlain(Chunk chunk, int start, int end) {
    for (int number = start; number < end; number++) {
      html.markup("<div class=\"l\"><i></i>").element("u", "", number);
      html.element("code", "", chunk.line(number)).markup("</div>\n");
    }
  }

  private void writeLine(Line line) {
    List<Map.Entry<Note, Long>> notes = annotations.at(line);
    long nanos = profile.nanosAt(line);
    String tag = notes.isEmpty() ? "div" : "summary";
    String heat = String.format(Locale.ROOT, "%.2f", (double) nanos / hottestLine);
    html.markup(notes.isEmpty() ? "" : "<details>");
    html.markup("<" + tag + " class=\"l\" id=\"" + Html.anchor(line) + "\"");
    html.markup(nanos == 0 ? ">" : " style=\"--heat:" + heat + "\">");
    html.element("i", "", nanos == 0 ? "" : profile.share(nanos)).element("u", "", line.number());
    html.element("code", "", line.text()).markup("<span class=\"badges\">");
    annotations.writeBadges(html, line);
    html.markup("</span></" + tag + ">");
    if (!notes.isEmpty()) {
      html.markup("<ul class=\"notes\">");
      for (Map.Entry<Note, Long> note : notes.subList(0, Math.min(MAX_NOTES, notes.size()))) {
        String count = note.getValue() > 1 ? " (" + note.getValue() + " times)" : "";
        html.element("li", note.getKey().mood().name(), note.getKey().text() + count);
      }
      if (notes.size() > MAX_NOTES) {
        html.element("li", "DETAIL", "and " + (notes.size() - MAX_NOTES) + " more");
      }
      html.markup("</ul></details>");
    }
    html.markup("\n");
  }
}
