package dev.perigee.lua.inspect;

import dev.perigee.jit.code.MachineCode;
import dev.perigee.jit.code.Site;
import dev.perigee.jit.guest.Position;
import dev.perigee.jit.trace.CompilationTrace;
import dev.perigee.jit.trace.PackedText;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Each compilation, hottest first: its assembly, its safepoint maps, and the IR after each pass.
 */
final class CodeSection {
  static final int MAX_LISTED = 1000;

  /** The assembly and maps of all compilations share one allowance, and their IR another. */
  static final int MAX_ASSEMBLY_CHARACTERS = 4 << 20;

  static final int MAX_IR_CHARACTERS = 6 << 20;
  static final int MAX_LISTING_CHARACTERS = 256 << 10;

  private static final Pattern INSTRUCTION = Pattern.compile(" +([0-9a-f]+)  ");
  private static final String SITE = "  ; ";

  private final Html html;
  private final Profile profile;
  private final Journal journal;
  private final Sources sources;
  private int assemblyRoom = MAX_ASSEMBLY_CHARACTERS;
  private int irRoom = MAX_IR_CHARACTERS;

  CodeSection(Html html, Profile profile, Journal journal, Sources sources) {
    this.html = html;
    this.profile = profile;
    this.journal = journal;
    this.sources = sources;
  }

  void write() {
    List<CompilationTrace> traces = new ArrayList<>(journal.compilations.reversed());
    traces.sort(Comparator.comparingLong(trace -> -profile.nanosIn(trace.code())));
    traces.stream().limit(MAX_LISTED).forEach(this::write);
    if (traces.isEmpty()) {
      html.element("p", "dim", "Nothing was compiled.");
    } else if (traces.size() > MAX_LISTED) {
      html.element("p", "cut", (traces.size() - MAX_LISTED) + " colder ones are left out.");
    }
  }

  private void write(CompilationTrace trace) {
    MachineCode code = trace.code();
    Journal.Setback fate = journal.fateOf(code);
    html.markup("<details class=\"box\"><summary>");
    writeTitle(trace, fate != null);
    html.markup("</summary><div class=\"inside\">");
    if (trace.failure() != null) {
      html.element("p", "", "Not used: " + trace.failure() + ".");
    } else if (fate != null) {
      html.markup("<p>Dropped after ").text(fate.cause());
      if (fate.line() != null) {
        html.markup(", at ").link(fate.line(), fate.line());
      }
      html.markup(".</p>");
    }
    PackedText assembly = trace.assembly();
    if (code != null && assembly != null && assemblyRoom > 0) {
      int start = html.size();
      writeAssembly(code, assembly);
      writeMaps(code);
      assemblyRoom -= html.size() - start;
    } else if (code != null) {
      html.element("p", "cut", "The assembly and the maps did not fit in the page.");
    }
    if (trace.keepsText() && irRoom > 0) {
      writeStages(trace.stages());
    } else {
      html.element("p", "cut", "The IR did not fit in the page.");
    }
    html.markup("</div></details>\n");
  }

  private void writeTitle(CompilationTrace trace, boolean dropped) {
    MachineCode code = trace.code();
    Definition function = sources.define(trace.entry().function());
    html.element("span", "share", profile.share(profile.nanosIn(code)));
    html.element("b", "", function.name());
    if (function.line() != null) {
      html.link(function.line(), function.line());
    }
    Line entry = sources.lineOf(trace.entry());
    if (trace.entry().pc() != 0 && entry != null) {
      html.element("span", "dim", "from the loop at line " + entry.number());
    }
    if (code != null) {
      html.element("span", "dim", code.size() + " bytes");
    }
    if (trace.failure() != null || dropped) {
      html.element("span", "badge SETBACK", dropped ? "dropped" : "not used");
    }
  }

  private void writeAssembly(MachineCode code, PackedText assembly) {
    String[] lines = cut(assembly).split("\n");
    TreeMap<Integer, Integer> lineAtOffset = new TreeMap<>();
    for (int i = 0; i < lines.length; i++) {
      Matcher instruction = INSTRUCTION.matcher(lines[i]);
      if (instruction.lookingAt() && instruction.group(1).length() < Integer.BYTES * 2) {
        lineAtOffset.put(Integer.parseInt(instruction.group(1), 16), i);
      }
    }
    long[] nanos = new long[lines.length];
    for (Map.Entry<Integer, Long> sample : profile.instructionsOf(code).entrySet()) {
      Map.Entry<Integer, Integer> line = lineAtOffset.floorEntry(sample.getKey());
      if (line != null && sample.getKey() <= lineAtOffset.lastKey()) {
        nanos[line.getValue()] += sample.getValue();
      }
    }
    html.markup("<details><summary>Assembly</summary><pre>");
    for (int i = 0; i < lines.length; i++) {
      writeAssemblyLine(lines[i], nanos[i]);
    }
    html.markup("</pre></details>\n");
  }

  private void writeAssemblyLine(String line, long nanos) {
    int site = line.indexOf(SITE);
    if (nanos > 0) {
      html.element("mark", "", profile.share(nanos));
    }
    if (line.stripLeading().startsWith("--")) {
      html.element("em", "", line);
    } else if (site >= 0) {
      html.text(line.substring(0, site)).element("span", "dim", line.substring(site));
    } else {
      html.text(line);
    }
    html.markup("\n");
  }

  private void writeMaps(MachineCode code) {
    List<Site> sites = code.safepoints();
    html.markup("<details><summary>Safepoint maps");
    html.element("span", "dim", sites.size() + " in a frame of " + code.frameSize() + " bytes");
    html.markup("</summary>");
    html.table("#Offset", "Frames", "Slots with references", "Pointer and its base");
    int end = html.size() + MAX_LISTING_CHARACTERS;
    for (Site site : sites) {
      if (html.size() > end) {
        html.markup(
            "<tr><td class=\"cut\" colspan=\"4\">The rest did not fit in the page.</td></tr>");
        break;
      }
      int[] derived = site.map().derived();
      List<String> pairs = new ArrayList<>();
      for (int i = 0; i < derived.length; i += 2) {
        pairs.add(derived[i] + " into " + derived[i + 1]);
      }
      html.markup("<tr>").element("td", "n", Integer.toHexString(site.offset()));
      html.element("td", "", Position.pointOf(site.positions()));
      html.element("td", "", Arrays.toString(site.map().values()));
      html.element("td", "", String.join(", ", pairs)).markup("</tr>\n");
    }
    html.markup("</table></details>\n");
  }

  private void writeStages(List<CompilationTrace.Stage> stages) {
    html.markup("<details><summary>IR after each pass</summary><div class=\"inside\">");
    for (CompilationTrace.Stage stage : stages) {
      PackedText ir = stage.ir();
      if (ir == null) {
        html.element("div", "dim idle", stage.pass() + ": no change");
      } else if (irRoom <= 0) {
        html.element("div", "dim idle", stage.pass() + ": did not fit in the page");
      } else {
        int start = html.size();
        html.markup("<details><summary>").text(stage.pass());
        html.element("span", "dim", stage.nodes() + " nodes").markup("</summary>");
        html.element("pre", "", cut(ir)).markup("</details>\n");
        irRoom -= html.size() - start;
      }
    }
    html.markup("</div></details>\n");
  }

  private static String cut(PackedText text) {
    String whole = text.toString();
    if (whole.length() <= MAX_LISTING_CHARACTERS) {
      return whole;
    }
    int end = whole.lastIndexOf('\n', MAX_LISTING_CHARACTERS) + 1;
    return whole.substring(0, end) + "... the rest did not fit in the page";
  }
}
