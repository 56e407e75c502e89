package dev.perigee.jit.code;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A piece of the code cache, with the tables that describe it. */
public final class InstalledCode implements MachineCode {
  /**
   * What the callers of a helper need to know.
   *
   * @param clobbers the registers that it, or any helper that it calls, may write
   * @param parameters the positions of the parameters that it reads
   * @param reachesJava whether it may exit to Java, so that its guest caller needs a state
   */
  public record Effects(long clobbers, int parameters, boolean reachesJava) {}

  private final CodeCache cache;
  private final String name;
  private final LineTable lines;
  private final long entry;
  private final int size;
  private final int frameSize;
  private final int[] homes;
  private final Effects effects;
  private final JavaCall[] javaCalls;
  private final int[] siteOffsets;
  private final Place[] sites;
  private volatile @Nullable Object owner;
  private boolean released;

  /**
   * Takes over memory that was allocated from the cache.
   *
   * @param homes the frame offset of each value that has one
   * @param places in the order of their offsets
   */
  public InstalledCode(
      CodeCache cache,
      String name,
      LineTable lines,
      long entry,
      int size,
      int frameSize,
      int[] homes,
      Effects effects,
      List<JavaCall> javaCalls,
      List<Place> places) {
    this.cache = cache;
    this.name = name;
    this.lines = lines;
    this.entry = entry;
    this.size = size;
    this.frameSize = frameSize;
    this.homes = homes;
    this.effects = effects;
    this.javaCalls = javaCalls.toArray(new JavaCall[0]);
    siteOffsets = new int[places.size()];
    sites = new Place[places.size()];
    for (int i = 0; i < sites.length; i++) {
      Place place = places.get(i);
      place.attach(this);
      siteOffsets[i] = place.offset();
      sites[i] = place;
    }
    cache.setOwner(entry, size, this);
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public LineTable lines() {
    return lines;
  }

  @Override
  public long entry() {
    return entry;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public int frameSize() {
    return frameSize;
  }

  @Override
  public @Nullable Object owner() {
    return owner;
  }

  @Override
  public void setOwner(Object newOwner) {
    owner = newOwner;
  }

  @Override
  public synchronized void release() {
    if (!released) {
      released = true;
      cache.release(entry, size);
    }
  }

  @Override
  public List<Site> safepoints() {
    List<Site> safepoints = new ArrayList<>();
    for (Place site : sites) {
      if (site.isSafepoint()) {
        safepoints.add(site);
      }
    }
    return safepoints;
  }

  public Effects effects() {
    return effects;
  }

  public JavaCall javaCall(int index) {
    return javaCalls[index];
  }

  /** The site that goes on at an address. */
  public Site siteAt(long address) {
    int index = Arrays.binarySearch(siteOffsets, (int) (address - entry));
    if (index < 0) {
      throw new IllegalArgumentException("no site at 0x" + Long.toHexString(address));
    }
    return sites[index];
  }

  int homeOf(int value) {
    return homes[value];
  }
}
