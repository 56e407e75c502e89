package dev.perigee.lua.boot;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;

/** Hands over to the same Java, and as the child reports what reached it. */
final class HandOverProbe {
  private HandOverProbe() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    if (!HandOver.hasHappened()) {
      System.exit(
          HandOver.run(
              new File(System.getProperty("java.home"), "bin/java"), List.of(), arguments));
    }
    switch (arguments[0]) {
      case "arguments" -> {
        for (byte[] argument : CommandLine.arguments(arguments).subList(1, arguments.length)) {
          System.out.println(HexFormat.of().formatHex(argument));
        }
      }
      case "file" -> System.out.print(Files.readString(Path.of(arguments[1])));
      case "streams" -> {
        System.in.transferTo(System.out);
        System.err.print(System.getProperty("greeting"));
        System.exit(42);
      }
      case "signals" -> reportSignals();
      default -> throw new IllegalArgumentException(arguments[0]);
    }
  }

  private static void reportSignals() throws InterruptedException {
    Signals.handle("INT", () -> System.out.println("INT"));
    Signals.handle("HUP", () -> System.out.println("HUP"));
    System.out.println(ProcessHandle.current().pid());
    Thread.sleep(Duration.ofMinutes(5));
  }
}
