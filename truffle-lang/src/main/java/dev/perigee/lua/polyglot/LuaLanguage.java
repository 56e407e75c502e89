package dev.perigee.lua.polyglot;

import com.oracle.truffle.api.CallTarget;
import com.oracle.truffle.api.Option;
import com.oracle.truffle.api.TruffleLanguage;
import com.oracle.truffle.api.frame.VirtualFrame;
import com.oracle.truffle.api.interop.ExceptionType;
import com.oracle.truffle.api.nodes.RootNode;
import com.oracle.truffle.api.source.Source;
import dev.perigee.gc.heap.HeapOptions;
import dev.perigee.jit.tier.JitOptions;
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

/** The language {@code lua}. Each polyglot context holds one Lua state. */
@TruffleLanguage.Registration(
    id = "lua",
    name = "Lua",
    implementationName = "Perigee",
    version = "5.4.8",
    defaultMimeType = LuaLanguage.MIME_TYPE,
    characterMimeTypes = LuaLanguage.MIME_TYPE)
public final class LuaLanguage extends TruffleLanguage<Embedding> {
  static final String MIME_TYPE = "text/x-lua";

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
      help = "The most memory that Lua may use (default: 16g).",
      usageSyntax = "<size>[k|m|g]",
      category = OptionCategory.USER,
      stability = OptionStability.STABLE)
  static final OptionKey<Long> MAX_HEAP =
      new OptionKey<>(LuaOptions.DEFAULT_MAX_HEAP, new OptionType<>("size", LuaOptions::parseSize));

  private static final ContextReference<Embedding> CONTEXT =
      ContextReference.create(LuaLanguage.class);

  @Override
  protected OptionDescriptors getOptionDescriptors() {
    return new LuaLanguageOptionDescriptors();
  }

  @Override
  protected Embedding createContext(Env env) {
    HeapOptions heap = new HeapOptions(env.getOptions().get(MAX_HEAP), 0, false);
    return new Embedding(env, new LuaOptions(heap, JitOptions.of(env.getOptions().get(JIT))));
  }

  @Override
  protected CallTarget parse(ParsingRequest request) {
    Source source = request.getSource();
    String name = source.getPath() == null ? "=" + source.getName() : "@" + source.getPath();
    byte[] text = source.getCharacters().toString().getBytes(StandardCharsets.UTF_8);
    try {
      Prototype code = Parser.parse(SourceFiles.withoutPreamble(text), Utf8.encode(name));
      return new Chunk(this, code).getCallTarget();
    } catch (SyntaxError e) {
      throw new LuaException(Utf8.decode(e.getMessage()), ExceptionType.PARSE_ERROR);
    }
  }

  @Override
  protected Object getScope(Embedding embedding) {
    return new Globals(embedding);
  }

  @Override
  protected void finalizeContext(Embedding embedding) {
    embedding.finish();
  }

  @Override
  protected void disposeContext(Embedding embedding) {
    embedding.dispose();
  }

  private static final class Chunk extends RootNode {
    private final Prototype code;

    Chunk(LuaLanguage language, Prototype code) {
      super(language);
      this.code = code;
    }

    @Override
    public Object execute(VirtualFrame frame) {
      return CONTEXT.get(this).run(code);
    }
  }
}
