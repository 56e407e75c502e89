package dev.perigee.jit.code;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.perigee.gc.memory.Memory;
import dev.perigee.gc.memory.Region;
import dev.perigee.jit.ir.SourcePoint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(OS.LINUX)
class CodeCacheTest {
  private static final int CAPACITY = 1 << 16;

  private final CodeCache cache = new CodeCache(CAPACITY);

  @Test
  void writesShowInMemoryThatIsNotWritable() throws IOException {
    long address = cache.allocate(1);
    cache.write(address, new byte[] {42});
    assertEquals(42, Memory.loadByte(address, 0, Region.RAW));
    List<String> permissions =
        Files.readAllLines(Path.of("/proc/self/maps")).stream()
            .filter(line -> line.startsWith(Long.toHexString(address) + "-"))
            .map(line -> line.split(" ")[1])
            .toList();
    assertEquals(List.of("r-xs"), permissions);
  }

  @Test
  void releasedNeighboursMerge() {
    List<InstalledCode> quarters = IntStream.range(0, 4).mapToObj(_ -> install(1 << 14)).toList();
    assertThrows(CodeCacheFullException.class, () -> cache.allocate(1));
    quarters.get(0).release();
    quarters.get(2).release();
    assertThrows(CodeCacheFullException.class, () -> cache.allocate(1 << 15));
    quarters.get(1).release();
    assertEquals(quarters.get(0).entry(), cache.allocate(3 << 14));
  }

  @Test
  void secondReleaseSparesTheNextOwner() {
    InstalledCode first = install(100);
    first.release();
    assertThrows(IllegalArgumentException.class, () -> cache.codeAt(first.entry()));
    InstalledCode second = install(100);
    first.release();
    assertSame(second, cache.codeAt(first.entry() + 99));
  }

  @Test
  void threadsNeverShareMemory() {
    IntStream.range(0, 20_000)
        .parallel()
        .forEach(
            i -> {
              InstalledCode code = install(1 + i % 200);
              assertSame(code, cache.codeAt(code.entry() + code.size() - 1));
              code.release();
            });
    assertEquals(CAPACITY, install(CAPACITY).size());
  }

  private InstalledCode install(int size) {
    InstalledCode.Effects none = new InstalledCode.Effects(0, 0, false);
    return new InstalledCode(
        cache,
        "piece",
        new LineTable(new int[0], new SourcePoint[0]),
        cache.allocate(size),
        size,
        0,
        new int[0],
        none,
        List.of(),
        List.of());
  }
}
