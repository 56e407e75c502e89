package dev.perigee.lua.lib.os;

import dev.perigee.lua.host.Zone;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * A moment as a zone's clocks show it. Java's dates stop short of the years that C's reach, so the
 * date is kept within one cycle of 400 years, after which the calendar repeats, weekdays included.
 *
 * @param cycleYears what to add to the year of {@code inCycle}
 */
record CivilTime(long epochSecond, LocalDateTime inCycle, long cycleYears, Zone zone) {
  static final int SECONDS_PER_DAY = 86_400;

  /** C counts years from here, in an int. */
  static final int YEAR_BASE = 1900;

  private static final int CYCLE_YEARS = 400;
  private static final long CYCLE_SECONDS = 146_097L * SECONDS_PER_DAY;

  /** Null if there is no zone, or C could not hold the year. */
  static @Nullable CivilTime of(long epochSecond, @Nullable Zone zone) {
    if (zone == null) {
      return null;
    }
    long local = epochSecond + zone.offsetSeconds();
    LocalDateTime inCycle =
        LocalDateTime.ofEpochSecond(Math.floorMod(local, CYCLE_SECONDS), 0, ZoneOffset.UTC);
    long cycleYears = Math.floorDiv(local, CYCLE_SECONDS) * CYCLE_YEARS;
    CivilTime time = new CivilTime(epochSecond, inCycle, cycleYears, zone);
    return time.year() - YEAR_BASE == (int) (time.year() - YEAR_BASE) ? time : null;
  }

  /** The days from the epoch to the first of a month, which may be outside 1 to 12. */
  static long epochDay(long year, long month) {
    long wholeYear = year + Math.floorDiv(month - 1, 12);
    LocalDate inCycle =
        LocalDate.of(Math.floorMod(wholeYear, CYCLE_YEARS), Math.floorMod(month - 1, 12) + 1, 1);
    return inCycle.toEpochDay()
        + Math.floorDiv(wholeYear, CYCLE_YEARS) * (CYCLE_SECONDS / SECONDS_PER_DAY);
  }

  long year() {
    return inCycle.getYear() + cycleYears;
  }

  /** Sunday is 0. */
  int weekday() {
    return inCycle.getDayOfWeek().getValue() % 7;
  }
}
