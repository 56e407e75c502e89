package dev.perigee.lua.lib.os;

import dev.perigee.gc.memory.Word;
import dev.perigee.lua.builtins.Call;
import dev.perigee.lua.heap.Conversions;
import dev.perigee.lua.heap.LuaError;
import dev.perigee.lua.heap.LuaType;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.heap.Tables;
import dev.perigee.lua.host.Host;
import dev.perigee.lua.host.Zone;
import dev.perigee.lua.lib.base.Indexing;
import java.time.LocalDateTime;

/** {@code os.date} and {@code os.time}. */
final class Dates {
  private static final Zone UNIVERSAL = new Zone(0, false, "GMT");
  private static final int REQUIRED = -1;
  private static final int SECONDS_PER_HOUR = 3600;

  /** How many weeks either way to look for a zone's other offset. */
  private static final int SEARCHED_WEEKS = 53;

  private final Call call;
  private final Host host;

  Dates(Call call, Host host) {
    this.call = call;
    this.host = host;
  }

  static long now() {
    return Math.floorDiv(System.currentTimeMillis(), 1000);
  }

  void date() {
    String argument = call.text(0, "%c");
    boolean universal = argument.startsWith("!");
    String format = universal ? argument.substring(1) : argument;
    long moment = call.has(1) ? call.integer(1) : now();
    CivilTime time = CivilTime.of(moment, universal ? UNIVERSAL : host.zoneAt(moment));
    if (time == null) {
      throw unrepresentable("date");
    } else if (format.equals("*t")) {
      call.keep(0, Tables.create(call.vm()));
      setFields(time);
      call.push(call.kept(0));
      return;
    }
    int mistake = DateText.firstMistake(format);
    if (mistake >= 0) {
      throw call.badArgument(0, "invalid conversion specifier '" + format.substring(mistake) + "'");
    }
    call.push(DateText.format(format, time));
  }

  /** Of a table, whose fields it then brings into range. */
  void time() {
    call.keep(0, call.ofType(0, LuaType.TABLE));
    long year = field("year", REQUIRED, CivilTime.YEAR_BASE);
    long month = field("month", REQUIRED, 1);
    long day = CivilTime.epochDay(year, month) + field("day", REQUIRED, 0) - 1;
    long local =
        day * CivilTime.SECONDS_PER_DAY
            + field("hour", 12, 0) * SECONDS_PER_HOUR
            + field("min", 0, 0) * 60
            + field("sec", 0, 0);
    long moment = local - offsetAtLocal(local, get("isdst"));
    CivilTime time = CivilTime.of(moment, host.zoneAt(moment));
    if (time == null) {
      throw unrepresentable("time");
    }
    setFields(time);
    if (moment == -1) {
      throw unrepresentable("time");
    }
    call.pushInteger(moment);
  }

  /** A time that the clocks skip or repeat is read with the offset from before the change. */
  private long offsetAtLocal(long local, long daylightSaving) {
    Zone before = zoneNear(local - CivilTime.SECONDS_PER_DAY);
    Zone after = zoneNear(local - before.offsetSeconds());
    Zone zone =
        zoneNear(local - after.offsetSeconds()).offsetSeconds() == after.offsetSeconds()
            ? after
            : before;
    boolean wanted = Word.isTruthy(daylightSaving);
    if (daylightSaving == Word.NIL || zone.isDaylightSaving() == wanted) {
      return zone.offsetSeconds();
    }
    for (int step = 2; step <= 2 * SEARCHED_WEEKS; step++) {
      long weeks = step % 2 == 0 ? -step / 2 : step / 2;
      Zone other = zoneNear(local + weeks * 7 * CivilTime.SECONDS_PER_DAY);
      if (other.isDaylightSaving() == wanted) {
        return other.offsetSeconds();
      }
    }
    return zone.offsetSeconds() + (wanted ? SECONDS_PER_HOUR : -SECONDS_PER_HOUR);
  }

  private Zone zoneNear(long moment) {
    Zone zone = host.zoneAt(moment);
    return zone == null ? UNIVERSAL : zone;
  }

  /** C would store the field less {@code base} in an int. */
  private long field(String key, long otherwise, int base) {
    long value = get(key);
    long number = Conversions.toNumber(call.vm(), value);
    if (Conversions.isIntegral(number)) {
      long integer = Conversions.toInteger(number);
      if (integer - base != (int) (integer - base)) {
        throw call.error("field '" + key + "' is out-of-bound");
      }
      return integer;
    } else if (value != Word.NIL) {
      throw call.error("field '" + key + "' is not an integer");
    } else if (otherwise == REQUIRED) {
      throw call.error("field '" + key + "' missing in date table");
    }
    return otherwise;
  }

  private void setFields(CivilTime time) {
    LocalDateTime date = time.inCycle();
    set("year", Word.ofSmallInteger(time.year()));
    set("month", Word.ofSmallInteger(date.getMonthValue()));
    set("day", Word.ofSmallInteger(date.getDayOfMonth()));
    set("hour", Word.ofSmallInteger(date.getHour()));
    set("min", Word.ofSmallInteger(date.getMinute()));
    set("sec", Word.ofSmallInteger(date.getSecond()));
    set("yday", Word.ofSmallInteger(date.getDayOfYear()));
    set("wday", Word.ofSmallInteger(time.weekday() + 1L));
    set("isdst", Word.ofBoolean(time.zone().isDaylightSaving()));
  }

  private long get(String key) {
    return Indexing.get(call, call.kept(0), Strings.of(call.vm(), key));
  }

  private void set(String key, long value) {
    Indexing.set(call, call.kept(0), Strings.of(call.vm(), key), value);
  }

  private LuaError unrepresentable(String what) {
    return call.error(what + " result cannot be represented in this installation");
  }
}
