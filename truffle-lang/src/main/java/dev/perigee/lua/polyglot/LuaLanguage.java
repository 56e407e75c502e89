package dev.perigee.lua.polyglot;

import com.oracle.truffle.api.CallTarget;
import com.oracle.truffle.api.Option;
import com.oracle.truffle.api.TruffleContext;
import com.oracle.truffle.api.TruffleLanguage;
import com.oracle.truffle.api.frame.VirtualFrame;
import com.oracle.truffle.api.nodes.RootNode;
import com.oracle.truffle.api.source.Source;
import dev.perigee.gc.heap.HeapOptions;
import dev.perigee.jit.tier.JitOptions;
import dev.perigee.lua.bytecode.ChunkName;
import dev.perigee.lua.bytecode.Prototype;
import dev.perigee.lua.host.Utf8;
import dev.perigee.lua.lib.load.SourceFiles;
import dev.perigee.lua.parser.Parser;
import dev.perigee.lua.parser.SyntaxError;
import dev.perigee.lua.runtime.LuaOptions;
import java.nio.charset.StandardCharsets;
import org.graalvm.options.OptionCategory;
import org.graalvm.options.OptionDescriptors;
import org.graalvm.options.OptionKey;
import org.graalvm.options.OptionStability;
import org.graalvm.options.OptionType;
import org.graalvm.options.OptionValues;

/** The language {@code lua}. Each polyglot context holds one Lua state. */
@TruffleLanguage.Registration(
    id = LuaLanguage.ID,
    name = "Lua",
    implementationName = "Perigee",
    contextPolicy = TruffleLanguage.ContextPolicy.SHARED,
    version = "5.4.8",
    defaultMimeType = LuaLanguage.MIME_TYPE,
    characterMimeTypes = LuaLanguage.MIME_TYPE)
public final class LuaLanguage extends TruffleLanguage<Embedding> {
  static final String ID = "lua";
  static final String MIME_TYPE = "text/x-lua";

  /** A context reserves address space in proportion, and thousands must fit in one process. */
  private static final long DEFAULT_MAX_HEAP = 256L << 20;

  @Option(
      name = "Jit",
      help = "When Lua is compiled to machine code (default: on).",
      usageSyntax = "on|off|eager",
      category = OptionCategory.USER,
      stability = OptionStability.STABLE)
  static final OptionKey<JitOptions.Mode> JIT =
      new OptionKey<>(JitOptions.Mode.ON, new OptionType<>("mode", LuaOptions::parseMode));

  @Option(
      name = "MaxHeap",
      help = "The most memory that Lua may use (default: 256m).",
      usageSyntax = "<size>[k|m|g]",
      category = OptionCategory.USER,
      stability = OptionStability.STABLE)
  static final OptionKey<Long> MAX_HEAP =
      new OptionKey<>(DEFAULT_MAX_HEAP, new OptionType<>("size", LuaOptions::parseSize));

  @Option(
      name = "AllowBinaryChunks",
      help = "Let load take precompiled chunks (default: false).",
      category = OptionCategory.USER,
      stability = OptionStability.STABLE)
  static final OptionKey<Boolean> ALLOW_BINARY_CHUNKS = new OptionKey<>(false);

  private static final ContextReference<Embedding> CONTEXT =
      ContextReference.create(LuaLanguage.class);

  private final Sources sources = new Sources();

  Sources sources() {
    return sources;
  }

  @Override
  protected OptionDescriptors getOptionDescriptors() {
    return new LuaLanguageOptionDescriptors();
  }

  @Override
  protected Embedding createContext(Env env) {
    OptionValues given = env.getOptions();
    HeapOptions heap = new HeapOptions(given.get(MAX_HEAP), 0, false);
    LuaOptions options = new LuaOptions(heap, JitOptions.of(given.get(JIT)));
    return new Embedding(this, env, options, given.get(ALLOW_BINARY_CHUNKS));
  }

  @Override
  protected CallTarget parse(ParsingRequest request) {
    Source source = request.getSource();
    String name =
        Utf8.encode(source.getPath() == null ? "=" + source.getName() : "@" + source.getPath());
    byte[] text = source.getCharacters().toString().getBytes(StandardCharsets.UTF_8);
    try {
      Prototype code = Parser.parse(SourceFiles.withoutPreamble(text), name);
      sources.add(code, source);
      return new Chunk(this, code).getCallTarget();
    } catch (SyntaxError e) {
      int line = SyntaxError.lineOf(e.getMessage(), ChunkName.shorten(name));
      throw new LuaException(Utf8.decode(e.getMessage()), Sources.line(source, line));
    }
  }

  @Override
  protected Object getScope(Embedding embedding) {
    return new Globals(embedding);
  }

  /** A cancelled script gets no last word, which it could use to run on. */
  @Override
  protected void finalizeContext(Embedding embedding) {
    TruffleContext context = embedding.env().getContext();
    embedding.finish(!context.isCancelling() && !context.isExiting());
  }

  @Override
  protected void disposeContext(Embedding embedding) {
    embedding.dispose();
  }

  /** Belongs to no context, so the contexts of an engine parse a source once. */
  private static final class Chunk extends RootNode {
    private final Prototype code;

    Chunk(LuaLanguage language, Prototype code) {
      super(language);
      this.code = code;
    }

    @Override
    public Object execute(VirtualFrame frame) {
      return CONTEXT.get(this).call(code, frame.getArguments());
    }

    /** Stack traces show {@link LuaFrame}s instead. */
    @Override
    public boolean isInternal() {
      return true;
    }
  }
}
