package dev.perigee.lua.inspect;

import java.util.Locale;
import java.util.Map;

/** The text of {@code --profile}. */
final class ProfileText {
  private static final int ROWS = 20;
  private static final int QUOTE_LENGTH = 60;
  private static final String HEADING = "   time      ms  interp.  ";

  private final Profile profile;
  private final StringBuilder text = new StringBuilder();

  private ProfileText(Profile profile) {
    this.profile = profile;
  }

  static String of(Profile profile) {
    ProfileText report = new ProfileText(profile);
    report.write();
    return report.text.toString();
  }

  private void write() {
    text.append("profile: ").append(profile.all.total() / 1_000_000);
    text.append(" ms of processor time in ").append(profile.samples()).append(" samples\n");
    for (Activity activity : Activity.values()) {
      amount(profile.all.of(activity)).append("  ").append(activity.label).append('\n');
    }
    text.append('\n').append(HEADING).append("function\n");
    for (Map.Entry<Definition, Times> entry : Profile.hottest(profile.functions, ROWS)) {
      row(entry.getValue(), entry.getKey().toString());
    }
    text.append('\n').append(HEADING).append("line\n");
    for (Map.Entry<Line, Times> entry : Profile.hottest(profile.lines, ROWS)) {
      String quote = entry.getKey().text().strip();
      quote = quote.length() > QUOTE_LENGTH ? quote.substring(0, QUOTE_LENGTH) + "..." : quote;
      row(entry.getValue(), (entry.getKey() + "  " + quote).strip());
    }
  }

  private void row(Times times, String label) {

    amount(times.total()).append(String.format(Locale.ROOT, "%8d%%  ", times.percentInterpreted()));
    // Source must not get to send commands to the terminal.
    text.append(label.replaceAll("\\p{Cntrl}", " ")).append('\n');
  }

  private StringBuilder amount(long nanos) {
    return text.append(
        String.format(Locale.ROOT, "%7s%8d", profile.share(nanos), nanos / 1_000_000));
  }
}
