package dev.perigee.lua.inspect;

import dev.perigee.jit.tier.CallStack;
import dev.perigee.jit.x86.X86Backend;
import dev.perigee.lua.bytecode.Prototype;
import dev.perigee.lua.runtime.LuaContext;
import dev.perigee.lua.runtime.Observer;
import org.jspecify.annotations.Nullable;

/** Watches a context, from when it has its libraries but no other code, and reports at the end. */
public final class Inspector implements Observer {
  private final LuaContext context;
  private final Sources sources;
  private final Journal journal;
  private @Nullable Sampler sampler;
  private Profile profile = new Profile();

  private Inspector(LuaContext context) {
    this.context = context;
    sources = new Sources(new LibraryNames(context));
    journal = new Journal(context, sources);
  }

  /** From now on the source is kept, so that listings can quote it. */
  public static Inspector attach(LuaContext context) {
    Inspector inspector = new Inspector(context);
    context.setObserver(inspector);
    return inspector;
  }

  /** Records compilations and deoptimizations for {@link #page}. */
  public void traceCompilations() {
    context.jit().setObserver(journal);
  }

  /** On the context's thread. {@link #stopSampling} must follow before the context is closed. */
  public void startSampling() {
    sampler = new Sampler(context, sources, X86Backend.forHost());
    sampler.start();
  }

  public void stopSampling() {
    if (sampler != null) {
      profile = sampler.stop();
      sampler = null;
    }
  }

  /** The hottest functions and lines, as plain text. */
  public String profile() {
    return ProfileText.of(profile);
  }

  /** A self-contained HTML page in UTF-8. */
  public byte[] page(String title) {
    return new ExplainPage(profile, journal, sources).write(title, context.jit().statistics());
  }

  @Override
  public void onLoad(Prototype main, byte[] source) {
    sources.add(main, source);
  }

  @Override
  public void onBuiltin(CallStack stack) {
    if (sampler != null) {
      sampler.onBuiltin(stack);
    }
  }

  @Override
  public String sourceLine(Prototype function, int line) {
    return sources.line(function, line).text();
  }
}
