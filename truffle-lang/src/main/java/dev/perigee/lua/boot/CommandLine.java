package dev.perigee.lua.boot;

import java.io.ByteArrayOutputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * This process's command line, as bytes.
 *
 * <p>Java decodes arguments in the locale's encoding and loses whatever does not fit it: under
 * {@code LC_ALL=C}, everything but ASCII. Linux keeps the original bytes; elsewhere the strings are
 * encoded again.
 */
public final class CommandLine {
  private CommandLine() {}

  /** Returns the bytes that the user gave for each of {@code main}'s arguments. */
  public static List<byte[]> arguments(String[] arguments) {
    List<byte[]> words = originalWords(arguments);
    return words == null
        ? encode(Arrays.asList(arguments))
        : words.subList(words.size() - arguments.length, words.size());
  }

  /** Returns all that follows the name of the {@code java} program, JVM options included. */
  static List<byte[]> afterProgramName(String[] arguments) {
    List<byte[]> original = originalWords(arguments);
    if (original != null) {
      return original.subList(1, original.size());
    }
    List<String> words = new ArrayList<>(ManagementFactory.getRuntimeMXBean().getInputArguments());
    words.add("--enable-native-access=ALL-UNNAMED");
    words.add("-cp");
    words.add(System.getProperty("java.class.path"));
    words.add(Boot.class.getName());
    words.addAll(Arrays.asList(arguments));
    return encode(words);
  }

  /** Whether the command is known to be {@code java -jar FILE} and the arguments, no more. */
  static boolean isPlainJarCommand(String[] arguments) {
    List<byte[]> words = originalWords(arguments);
    return words != null
        && words.size() == arguments.length + 3
        && new String(words.get(1), encoding()).equals("-jar");
  }

  /** The encoding in which the JVM exchanges names and arguments with the operating system. */
  static Charset encoding() {
    String name = System.getProperty("sun.jnu.encoding");
    return name != null && Charset.isSupported(name)
        ? Charset.forName(name)
        : Charset.defaultCharset();
  }

  static List<byte[]> encode(List<String> words) {
    Charset encoding = encoding();
    List<byte[]> encoded = new ArrayList<>();
    for (String word : words) {
      encoded.add(word.getBytes(encoding));
    }
    return encoded;
  }

  /** Null if the system does not tell, or the arguments came from elsewhere, such as a file. */
  private static @Nullable List<byte[]> originalWords(String[] arguments) {
    List<byte[]> words;
    try (InputStream input = new FileInputStream("/proc/self/cmdline")) {
      words = splitAtZeros(input);
    } catch (IOException notLinux) {
      return null;
    }
    int first = words.size() - arguments.length;
    if (first < 1) {
      return null;
    }
    Charset encoding = encoding();
    for (int i = 0; i < arguments.length; i++) {
      if (!new String(words.get(first + i), encoding).equals(arguments[i])) {
        return null;
      }
    }
    return words;
  }

  private static List<byte[]> splitAtZeros(InputStream input) throws IOException {
    List<byte[]> words = new ArrayList<>();
    ByteArrayOutputStream word = new ByteArrayOutputStream();
    byte[] buffer = new byte[4096];
    for (int count = input.read(buffer); count > 0; count = input.read(buffer)) {
      for (int i = 0; i < count; i++) {
        if (buffer[i] == 0) {
          words.add(word.toByteArray());
          word.reset();
        } else {
          word.write(buffer[i]);
        }
      }
    }
    return words;
  }
}
