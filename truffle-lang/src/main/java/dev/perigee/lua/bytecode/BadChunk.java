package dev.perigee.lua.bytecode;

/** A binary chunk cannot be loaded. The message is the one {@code load} returns. */
public final class BadChunk extends RuntimeException {
  private static final long serialVersionUID = 1L;

  BadChunk(String chunkName, String reason) {
    super(shown(chunkName) + ": bad binary format (" + reason + ")", null, false, false);
  }

  private static String shown(String chunkName) {
    if (chunkName.startsWith("@") || chunkName.startsWith("=")) {
      return chunkName.substring(1);
    }
    return chunkName.indexOf(BinaryChunk.FIRST_BYTE) == 0 ? "binary string" : chunkName;
  }
}
