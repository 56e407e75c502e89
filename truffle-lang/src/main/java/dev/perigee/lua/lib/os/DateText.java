package dev.perigee.lua.lib.os;

import java.time.LocalDateTime;
import java.util.Locale;

/** C99's {@code strftime} in the C locale. */
final class DateText {
  private static final String PLAIN = "aAbBcCdDeFgGhHIjmMnprRStTuUVwWxXyYzZ%";
  private static final String AFTER_E = "cCxXyY";
  private static final String AFTER_O = "deHImMSuUVwWy";

  private DateText() {}

  /** The index of the first percent sign that starts no conversion, or -1. */
  static int firstMistake(String format) {
    for (int at = format.indexOf('%'); at >= 0; ) {
      int letter = letterAfter(format, at);
      String allowed = letter == at + 1 ? PLAIN : format.charAt(at + 1) == 'E' ? AFTER_E : AFTER_O;
      if (letter == format.length() || allowed.indexOf(format.charAt(letter)) < 0) {
        return at;
      }
      at = format.indexOf('%', letter + 1);
    }
    return -1;
  }

  /** The modifiers change nothing in the C locale. */
  private static int letterAfter(String format, int percent) {
    return format.startsWith("%E", percent) || format.startsWith("%O", percent)
        ? percent + 2
        : percent + 1;
  }

  /** For a format without mistakes. */
  static String format(String format, CivilTime time) {
    StringBuilder text = new StringBuilder();
    int from = 0;
    for (int at = format.indexOf('%'); at >= 0; at = format.indexOf('%', from)) {
      int letter = letterAfter(format, at);
      text.append(format, from, at).append(convert(format.charAt(letter), time));
      from = letter + 1;
    }
    return text.append(format, from, format.length()).toString();
  }

  private static String convert(char letter, CivilTime time) {
    return switch (letter) {
      case 'c' -> format("%a %b %e %T %Y", time);
      case 'D', 'x' -> format("%m/%d/%y", time);
      case 'F' -> format("%Y-%m-%d", time);
      case 'r' -> format("%I:%M:%S %p", time);
      case 'R' -> format("%H:%M", time);
      case 'T', 'X' -> format("%H:%M:%S", time);
      case 'n' -> "\n";
      case 't' -> "\t";
      case '%' -> "%";
      case 'H', 'I', 'M', 'S', 'p', 'z', 'Z' -> ofClock(letter, time);
      case 'a', 'A', 'u', 'w', 'U', 'W', 'V', 'g', 'G' -> ofWeek(letter, time);
      default -> ofDate(letter, time);
    };
  }

  private static String ofClock(char letter, CivilTime time) {
    LocalDateTime clock = time.inCycle();
    return switch (letter) {
      case 'H' -> padded(clock.getHour(), 2);
      case 'I' -> padded((clock.getHour() + 11) % 12 + 1, 2);
      case 'M' -> padded(clock.getMinute(), 2);
      case 'S' -> padded(clock.getSecond(), 2);
      case 'p' -> clock.getHour() < 12 ? "AM" : "PM";
      case 'Z' -> time.zone().name();
      default -> offset(time.zone().offsetSeconds());
    };
  }

  private static String offset(int seconds) {
    int minutes = Math.abs(seconds) / 60;
    return (seconds < 0 ? "-" : "+") + padded(minutes / 60 * 100 + minutes % 60, 4);
  }

  private static String ofWeek(char letter, CivilTime time) {
    LocalDateTime date = time.inCycle();
    int isoDay = date.getDayOfWeek().getValue();
    // An ISO week belongs to the year of its Thursday.
    LocalDateTime thursday = date.plusDays(4L - isoDay);
    return switch (letter) {
      case 'a' -> capitalized(date.getDayOfWeek()).substring(0, 3);
      case 'A' -> capitalized(date.getDayOfWeek());
      case 'u' -> padded(isoDay, 1);
      case 'w' -> padded(time.weekday(), 1);
      case 'U' -> padded((date.getDayOfYear() + 6 - time.weekday()) / 7, 2);
      case 'W' -> padded((date.getDayOfYear() + 7 - isoDay) / 7, 2);
      case 'V' -> padded((thursday.getDayOfYear() + 6) / 7, 2);
      case 'g' -> padded(thursday.getYear() % 100, 2);
      default -> Long.toString(thursday.getYear() + time.cycleYears());
    };
  }

  private static String ofDate(char letter, CivilTime time) {
    LocalDateTime date = time.inCycle();
    return switch (letter) {
      case 'b', 'h' -> capitalized(date.getMonth()).substring(0, 3);
      case 'B' -> capitalized(date.getMonth());
      case 'C' -> Long.toString(Math.floorDiv(time.year(), 100));
      case 'd' -> padded(date.getDayOfMonth(), 2);
      case 'e' -> (date.getDayOfMonth() < 10 ? " " : "") + date.getDayOfMonth();
      case 'j' -> padded(date.getDayOfYear(), 3);
      case 'm' -> padded(date.getMonthValue(), 2);
      case 'y' -> padded(date.getYear() % 100, 2);
      default -> Long.toString(time.year());
    };
  }

  private static String capitalized(Enum<?> constant) {
    return constant.name().charAt(0) + constant.name().substring(1).toLowerCase(Locale.ROOT);
  }

  private static String padded(int value, int width) {
    String digits = Integer.toString(value);
    return "0".repeat(Math.max(0, width - digits.length())) + digits;
  }
}
