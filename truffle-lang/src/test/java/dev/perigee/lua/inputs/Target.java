package dev.perigee.lua.inputs;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perigee.gc.heap.HeapOptions;
import dev.perigee.jit.tier.JitOptions;
import dev.perigee.lua.builtins.Contexts;
import dev.perigee.lua.bytecode.BinaryChunk;
import dev.perigee.lua.bytecode.Prototype;
import dev.perigee.lua.heap.Strings;
import dev.perigee.lua.heap.ValueLists;
import dev.perigee.lua.heap.Values;
import dev.perigee.lua.lib.base.BaseLibrary;
import dev.perigee.lua.lib.base.CoroutineLibrary;
import dev.perigee.lua.lib.debug.DebugLibrary;
import dev.perigee.lua.lib.string.StringLibrary;
import dev.perigee.lua.lib.table.TableLibrary;
import dev.perigee.lua.parser.Parser;
import dev.perigee.lua.runtime.LuaContext;
import dev.perigee.lua.runtime.LuaOptions;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/** A Lua driver that takes one input, in a fresh context that can reach no file or process. */
enum Target {
  SOURCE("chunk.lua", "programs.txt"),
  /** Its input is the body of a chunk, to which it adds the header and a correct checksum. */
  BINARY("chunk.lua", "programs.txt"),
  PATTERN("pattern.lua", "patterns.txt"),
  FORMAT("format.lua", "formats.txt"),
  PACK("pack.lua", "packs.txt"),
  DEBUG("debug.lua", "formats.txt");

  private static final int HEADER_BYTES = 39;
  private static final int BODY_START = HEADER_BYTES + 2 * Integer.BYTES;
  private static final int TIME_LIMIT_MILLIS = 200;
  private static final long HEAP_BYTES = 16 << 20;
  private static final int STRESS_INTERVAL = 50;

  /** One input in so many is compiled, which is far slower than interpreting it. */
  private static final int COMPILED_SHARE = 16;

  private final Prototype driver;
  private final String seedFile;

  /** Ends an input that loops, which is no fault. */
  private static final class OutOfTime extends RuntimeException {
    private static final long serialVersionUID = 1L;

    static void raise() {
      throw new OutOfTime();
    }
  }

  Target(String driverFile, String seedFile) {
    driver = Parser.parse(resource(driverFile), "=driver");
    this.seedFile = seedFile;
  }

  /** Valid inputs to start from, one for each line of a file. */
  List<byte[]> seeds() {
    Stream<byte[]> lines =
        new String(resource(seedFile), StandardCharsets.ISO_8859_1)
            .lines()
            .map(line -> line.getBytes(StandardCharsets.ISO_8859_1));
    return (this == BINARY ? lines.map(Target::bodyOf) : lines).toList();
  }

  /** Fails on a Java exception, a damaged heap, or an error that the driver does not catch. */
  void run(byte[] input) {
    boolean compiled = Arrays.hashCode(input) % COMPILED_SHARE == 0;
    JitOptions.Mode mode = compiled ? JitOptions.Mode.EAGER : JitOptions.Mode.OFF;
    LuaOptions options =
        new LuaOptions(
            new HeapOptions(HEAP_BYTES, STRESS_INTERVAL, true),
            new JitOptions(mode, true, Set.of(), null));
    try (LuaContext context = Contexts.bare(options)) {
      BaseLibrary.open(context);
      CoroutineLibrary.open(context);
      TableLibrary.open(context);
      StringLibrary.open(context);
      DebugLibrary.open(context);
      long vm = context.vm();
      long main = context.load(driver, context.globals(), false);
      ValueLists.set(vm, Strings.of(vm, this == BINARY ? chunkOf(input) : input));
      boolean succeeded = callInTime(context, main);
      long error = ValueLists.at(vm, 0);
      assertTrue(succeeded, () -> Values.isString(error) ? Strings.toJava(error) : "an error");
    } catch (OutOfTime expected) {
      // The context is closed, as it is when a host cancels a script.
    }
  }

  private static boolean callInTime(LuaContext context, long main) {
    Runnable stop = () -> context.safepoints().submit(OutOfTime::raise);
    Future<?> alarm =
        ForkJoinPool.commonPool().schedule(stop, TIME_LIMIT_MILLIS, TimeUnit.MILLISECONDS);
    try {
      return context.tryCall(main);
    } finally {
      alarm.cancel(false);
    }
  }

  private static byte[] bodyOf(byte[] source) {
    byte[] chunk = BinaryChunk.write(Parser.parse(source, "=seed"), true);
    return Arrays.copyOfRange(chunk, BODY_START, chunk.length);
  }

  private byte[] chunkOf(byte[] body) {
    CRC32 checksum = new CRC32();
    checksum.update(body);
    return ByteBuffer.allocate(BODY_START + body.length)
        .put(BinaryChunk.write(driver, true), 0, HEADER_BYTES)
        .putInt(body.length)
        .putInt((int) checksum.getValue())
        .put(body)
        .array();
  }

  private static byte[] resource(String name) {
    try (InputStream in = Target.class.getResourceAsStream(name)) {
      return in.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
