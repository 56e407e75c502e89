package dev.perigee.lua.boot;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.util.List;

/** The main class of {@code lang.jar}. */
public final class Boot {
  private static final String COMMAND_LINE_INTERFACE = "dev.perigee.lua.cli.Main";

  private Boot() {}

  /** Runs the command line interface, in this JVM if it is new enough and in another if not. */
  public static void main(String[] arguments) throws Throwable {
    String version = System.getProperty("java.specification.version");
    if (!JdkFinder.isNewEnough(version)) {
      System.exit(runOnNewerJava(version, arguments));
    }
    File java = new File(System.getProperty("java.home"), "bin/java");
    List<String> cacheOptions = StartupCache.optionsFor(java, arguments);
    if (cacheOptions.isEmpty()) {
      runHere(arguments);
    } else {
      System.exit(handOver(java, cacheOptions, arguments));
    }
  }

  private static void runHere(String[] arguments) throws Throwable {
    silenceTruffleWarnings();
    try {
      Class.forName(COMMAND_LINE_INTERFACE)
          .getMethod("main", String[].class)
          .invoke(null, (Object) arguments);
    } catch (InvocationTargetException thrownByMain) {
      throw thrownByMain.getCause();
    }
  }

  /** Standard error belongs to the Lua program, and neither warning is about that program. */
  static void silenceTruffleWarnings() {
    // Truffle warns when it has no compiler of its own; Perigee brings one.
    System.setProperty("polyglot.engine.WarnInterpreterOnly", "false");
    // The JDK warns once about Truffle's use of Unsafe, and no manifest attribute turns that off.
    try {
      Field warned = Class.forName("sun.misc.Unsafe").getDeclaredField("memoryAccessWarned");
      warned.setAccessible(true);
      warned.setBoolean(null, true);
    } catch (ReflectiveOperationException expected) {
      // A JDK that keeps this state elsewhere prints its warning, and runs all the same.
    }
  }

  private static int runOnNewerJava(String version, String[] arguments) {
    // Searching again after a hand-over would find the same mislabelled JDK for ever.
    File java = HandOver.hasHappened() ? null : JdkFinder.forThisProcess().findJava();
    if (java == null) {
      return fail(
          "this is Java "
              + version
              + " and no JDK "
              + JdkFinder.REQUIRED_VERSION
              + " or newer was found; install one, or set JAVA_HOME to where it is.");
    }
    return handOver(java, StartupCache.optionsFor(java, arguments), arguments);
  }

  private static int handOver(File java, List<String> options, String[] arguments) {
    try {
      return HandOver.run(java, options, arguments);
    } catch (IOException | InterruptedException e) {
      return fail("cannot hand over to " + java + ": " + e.getMessage());
    }
  }

  private static int fail(String sentence) {
    System.err.println("perigee: " + sentence);
    return 1;
  }
}
