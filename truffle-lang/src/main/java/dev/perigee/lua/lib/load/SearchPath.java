package dev.perigee.lua.lib.load;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The file names that a path of templates gives for a module. */
record SearchPath(List<String> files) {
  static SearchPath of(String path, String module, String separator, String replacement) {
    String name = separator.isEmpty() ? module : module.replace(separator, replacement);
    return new SearchPath(List.of(path.replace("?", name).split(";", -1)));
  }

  @Nullable String find(SourceFiles sources) {
    for (String file : files) {
      if (sources.isReadable(file)) {
        return file;
      }
    }
    return null;
  }

  String describeFailure() {
    return "no file '" + String.join("'\n\tno file '", files) + "'";
  }
}
