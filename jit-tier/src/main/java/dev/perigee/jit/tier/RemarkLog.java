package dev.perigee.jit.tier;

import dev.perigee.jit.guest.Position;
import dev.perigee.jit.ir.Node;
import dev.perigee.jit.loops.Remarks;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes each different remark as a line of a dump. */
final class RemarkLog implements Remarks {
  private final StringBuilder text;
  private final Set<String> written = new HashSet<>();

  RemarkLog(StringBuilder text) {
    this.text = text.append("== remarks\n");
  }

  @Override
  public void applied(@Nullable Position loop, Node node, String what) {
    write(loop + ": did " + what);
  }

  @Override
  public void declined(@Nullable Position loop, Node node, String what, String why) {
    write(loop + ": did not " + what + ": " + why);
  }

  private void write(String line) {
    if (written.add(line)) {
      text.append(line).append('\n');
    }
  }
}
