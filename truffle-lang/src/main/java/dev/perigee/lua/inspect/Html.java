package dev.perigee.lua.inspect;

import dev.perigee.lua.host.Utf8;
import java.nio.charset.StandardCharsets;

/** Builds a page. Markup comes only from constants; all else goes through {@link #text}. */
final class Html {
  private static final char CONTROL_PICTURES = 0x2400;
  private static final char REPLACEMENT = 0xFFFD;

  private final StringBuilder page = new StringBuilder();

  Html markup(String constant) {
    page.append(constant);
    return this;
  }

  /** Takes bytes, one in each char, and shows them as UTF-8. Nothing invisible stays so. */
  Html text(Object value) {

    for (char c : Utf8.decode(value.toString()).toCharArray()) {
      switch (c) {
        case '&' -> page.append("&amp;");
        case '<' -> page.append("&lt;");
        case '>' -> page.append("&gt;");
        case '"' -> page.append("&quot;");
        case '\n', '\t' -> page.append(c);
        default -> page.append(visible(c));
      }
    }
    return this;
  }

  private static char visible(char c) {
    if (c < ' ') {
      return (char) (CONTROL_PICTURES + c);
    }
    return Character.isISOControl(c) || Character.getType(c) == Character.FORMAT ? REPLACEMENT : c;
  }

  /** An element of a class, which may be empty, that holds only text. */
  Html element(String tag, String style, Object value) {
    markup("<" + tag + (style.isEmpty() ? ">" : " class=\"" + style + "\">"));
    return text(value).markup("</" + tag + ">");
  }

  /** Starts a table; a heading that begins with '#' is that of a column of numbers. */
  Html table(String... headings) {
    markup("<table><tr>");
    for (String heading : headings) {
      element("th", heading.startsWith("#") ? "n" : "", heading.replaceFirst("^#", ""));
    }
    return markup("</tr>\n");
  }

  Html link(Line line, Object label) {
    return markup("<a href=\"#" + anchor(line) + "\">").text(label).markup("</a>");
  }

  static String anchor(Line line) {
    return "s" + line.chunk().index + "-" + line.number();
  }

  /** In characters. */
  int size() {
    return page.length();
  }

  byte[] toBytes() {
    return page.toString().getBytes(StandardCharsets.UTF_8);
  }
}
