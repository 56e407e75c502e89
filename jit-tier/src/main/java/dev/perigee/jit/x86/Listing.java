package dev.perigee.jit.x86;

import com.github.icedland.iced.x86.Instruction;
import com.github.icedland.iced.x86.dec.ByteArrayCodeReader;
import com.github.icedland.iced.x86.dec.Decoder;
import com.github.icedland.iced.x86.fmt.StringOutput;
import com.github.icedland.iced.x86.fmt.intel.IntelFormatter;
import dev.perigee.jit.code.LineTable;
import dev.perigee.jit.code.Place;
import dev.perigee.jit.ir.SourcePoint;
import dev.perigee.jit.machine.MachineBlock;
import java.util.List;

/** Disassembles a function, with its blocks and sites. Addresses are offsets from its entry. */
final class Listing {
  private static final int OFFSET_WIDTH = 6;

  private Listing() {}

  static void write(StringBuilder text, byte[] image, Emitter emitter, List<Place> places) {
    CodeBuffer buffer = emitter.assembler.buffer;
    List<MachineBlock> blocks = emitter.layout.order();
    Decoder decoder = new Decoder(Long.SIZE, new ByteArrayCodeReader(image));
    IntelFormatter formatter = formatter();
    StringOutput output = new StringOutput();
    int block = 0;
    int place = 0;
    LineTable lines = emitter.assembler.lines.table();
    String source = "";
    while (decoder.getIP() < buffer.sizeWithoutPool()) {
      long offset = decoder.getIP();
      while (block < blocks.size()
          && buffer.offsetOf(emitter.labelOf(blocks.get(block))) <= offset) {
        MachineBlock next = blocks.get(block++);
        text.append('m')
            .append(next.index)
            .append(" *")
            .append((float) next.frequency)
            .append(":\n");
      }
      SourcePoint point = lines.at((int) offset);
      if (point != null && !point.toString().equals(source)) {
        source = point.toString();
        SourcePoint own = point.inSource();
        String quoted = own == null ? "" : own.function().quote(own.pc());
        text.append("        -- ")
            .append(source)
            .append(quoted.isEmpty() ? "" : " | " + quoted)
            .append('\n');
      }
      Instruction instruction = decoder.decode();
      formatter.format(instruction, output);
      String hex = Long.toHexString(offset);
      text.repeat(' ', Math.max(1, OFFSET_WIDTH - hex.length())).append(hex).append("  ");
      text.append(output.toStringAndReset());
      if (place < places.size() && places.get(place).offset() == decoder.getIP()) {
        text.append("  ; ").append(places.get(place++));
      }
      text.append('\n');
    }
  }

  private static IntelFormatter formatter() {
    IntelFormatter formatter = new IntelFormatter();
    formatter.getOptions().setHexPrefix("0x");
    formatter.getOptions().setHexSuffix("");
    formatter.getOptions().setUppercaseHex(false);
    formatter.getOptions().setBranchLeadingZeros(false);
    formatter.getOptions().setShowBranchSize(false);
    formatter.getOptions().setRipRelativeAddresses(true);
    formatter.getOptions().setSpaceAfterOperandSeparator(true);
    return formatter;
  }
}
