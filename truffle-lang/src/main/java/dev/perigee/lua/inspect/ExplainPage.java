package dev.perigee.lua.inspect;

import dev.perigee.jit.tier.JitStatistics;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The page of {@code --explain}. It has no script, and its policy forbids it to load anything. */
final class ExplainPage {
  private static final int ROWS = 12;
  private static final int OPEN_SETBACKS = 15;

  private final Html html = new Html();
  private final Profile profile;
  private final Journal journal;
  private final Sources sources;
  private final Annotations annotations;

  ExplainPage(Profile profile, Journal journal, Sources sources) {
    this.profile = profile;
    this.journal = journal;
    this.sources = sources;
    annotations = new Annotations(journal, profile, sources);
  }

  byte[] write(String title, JitStatistics statistics) {
    writeHead(title);
    writeOverview(statistics);
    writeHotSpots();
    heading(
        "source",
        "Source",
        "Each line's share of the time. A line with a blue number opens to say why.");
    new SourceSection(html, profile, annotations).write();
    writeSetbacks();
    heading(
        "code", "Compiled code", "Each compilation, with the time spent in it and its helpers.");
    new CodeSection(html, profile, journal, sources).write();
    writeLimits();
    return html.markup("</main></body></html>\n").toBytes();
  }

  private void writeHead(String title) {
    html.markup(
        """
        <!DOCTYPE html>
        <html lang="en"><head><meta charset="utf-8">
        <meta http-equiv="Content-Security-Policy" \
        content="default-src 'none'; style-src 'unsafe-inline'">
        <meta name="viewport" content="width=device-width, initial-scale=1">
        """);
    html.element("title", "", title + " - Perigee").markup("<style>\n" + styles() + "</style>");
    html.markup(
        """
        </head><body><nav><b>Perigee</b><a href="#top">Overview</a><a href="#source">Source</a>
        <a href="#deoptimizations">Deoptimizations</a><a href="#code">Compiled code</a>
        <a href="#limits">Limits</a></nav><main id="top">
        """);
    html.element("h1", "", title);
  }

  private void heading(String id, String title, String explanation) {
    html.markup("<h2 id=\"" + id + "\">").text(title).markup("</h2>");
    html.element("p", "dim", explanation);
  }

  private void writeOverview(JitStatistics statistics) {
    html.markup("<div class=\"figures\">");
    figure(profile.all.total() / 1_000_000 + " ms", "processor time");
    figure(profile.samples(), "samples");
    figure(statistics.functions(), "functions compiled");
    figure(statistics.loops(), "loops compiled");
    figure(statistics.codeBytes() / 1024 + " KB", "machine code");
    figure(statistics.invalidations(), "pieces of code dropped");
    html.markup("</div><div class=\"bar\">");
    for (Activity activity : Activity.values()) {
      html.markup("<span class=\"" + activity + "\" style=\"width:");
      html.text(profile.share(profile.all.of(activity))).markup("\"></span>");
    }
    html.markup("</div><p class=\"legend\">");
    for (Activity activity : Activity.values()) {
      html.markup("<span>").element("i", activity.name(), "");
      html.text(activity.label + " " + profile.share(profile.all.of(activity))).markup("</span>");
    }
    html.markup("</p>\n");
  }

  private void figure(Object value, String label) {
    html.markup("<div>").element("b", "", value).text(label).markup("</div>");
  }

  private void writeHotSpots() {
    html.markup("<h2>Hottest lines</h2>").table("#Time", "Line", "Source", "");
    for (Map.Entry<Line, Times> entry : Profile.hottest(profile.lines, ROWS)) {
      Line line = entry.getKey();
      html.markup("<tr>").element("td", "n", profile.share(entry.getValue().total()));
      html.markup("<td class=\"place\">").link(line, line).markup("</td><td>");
      html.element("code", "", line.text().strip()).markup("</td><td class=\"marks\">");
      annotations.writeBadges(html, line);
      html.markup("</td></tr>\n");
    }
    html.markup("</table><h2>Hottest functions</h2>");
    html.table("#Time", "#Interpreted", "Function", "Defined at");
    for (Map.Entry<Definition, Times> entry : Profile.hottest(profile.functions, ROWS)) {
      html.markup("<tr>").element("td", "n", profile.share(entry.getValue().total()));
      html.element("td", "n", entry.getValue().percentInterpreted() + "%");
      html.element("td", "", entry.getKey().name());
      writePlace(entry.getKey().line(), "library");
      html.markup("</tr>\n");
    }
    html.markup("</table>\n");
  }

  private void writePlace(@Nullable Line line, String otherwise) {
    if (line == null) {
      html.element("td", "dim", otherwise);
    } else {
      html.markup("<td class=\"place\">").link(line, line).markup("</td>");
    }
  }

  private void writeSetbacks() {
    heading(
        "deoptimizations",
        "Deoptimizations",
        "Code is compiled for what the program has done so far. When something new happens, the"
            + " interpreter takes over and the function is compiled again. A few are normal.");
    List<Map.Entry<Journal.Setback, Long>> all = new ArrayList<>(journal.setbacks.entrySet());
    all.sort(Comparator.comparingLong(entry -> -entry.getValue()));
    if (all.isEmpty()) {
      html.element("p", "", "There were none.");
      return;
    }
    writeSetbacks(all.subList(0, Math.min(all.size(), OPEN_SETBACKS)));
    if (all.size() > OPEN_SETBACKS) {
      html.markup("<details>").element("summary", "", (all.size() - OPEN_SETBACKS) + " more");
      writeSetbacks(all.subList(OPEN_SETBACKS, all.size()));
      html.markup("</details>\n");
    }
  }

  private void writeSetbacks(List<Map.Entry<Journal.Setback, Long>> setbacks) {
    html.table("#Times", "Line", "Cause", "In the code of", "That code");
    for (Map.Entry<Journal.Setback, Long> entry : setbacks) {
      Journal.Setback setback = entry.getKey();
      html.markup("<tr>").element("td", "n", entry.getValue());
      writePlace(setback.line(), "");
      html.element("td", "", setback.cause()).element("td", "", setback.code().name());
      html.element("td", "dim", setback.dropped() ? "dropped" : "kept").markup("</tr>\n");
    }
    html.markup("</table>\n");
  }

  private void writeLimits() {
    heading("limits", "Limits", "The page stays bounded; what is hottest gets the room first.");
    html.markup("<ul>");
    for (String limit :
        List.of(
            "Recording slows the compiler, so more time is interpreted than in a plain run.",
            "Recorded: the first %d compilations, %d kinds of deoptimization, %d MB of source."
                .formatted(Journal.MAX_COMPILATIONS, Journal.MAX_SETBACKS, Sources.MAX_BYTES >> 20),
            "Source: %d MB, %d bytes and %d notes a line; no more than %d quiet lines in a row."
                .formatted(
                    SourceSection.MAX_CHARACTERS >> 20,
                    Chunk.MAX_LINE_LENGTH,
                    SourceSection.MAX_NOTES,
                    SourceSection.LONGEST_FOLD),
            "Code: %d compilations, about %d MB of assembly and %d MB of IR, %d KB a listing."
                .formatted(
                    CodeSection.MAX_LISTED,
                    CodeSection.MAX_ASSEMBLY_CHARACTERS >> 20,
                    CodeSection.MAX_IR_CHARACTERS >> 20,
                    CodeSection.MAX_LISTING_CHARACTERS >> 10))) {
      html.element("li", "", limit);
    }
    html.markup("</ul>\n");
  }

  private static String styles() {
    try (InputStream in = ExplainPage.class.getResourceAsStream("page.css")) {
      return new String(Objects.requireNonNull(in).readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
