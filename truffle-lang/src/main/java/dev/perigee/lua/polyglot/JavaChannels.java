package dev.perigee.lua.polyglot;

import dev.perigee.lua.host.Channel;
import dev.perigee.lua.host.HostException;
import dev.perigee.lua.host.OpenMode;
import dev.perigee.lua.host.Termination;
import java.io.Closeable;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import org.jspecify.annotations.Nullable;

/** Channels over Java's streams and files. */
final class JavaChannels {
  private JavaChannels() {}

  static Termination waitFor(Process process) throws HostException {
    try {
      return new Termination(true, process.waitFor());
    } catch (InterruptedException e) {
      process.destroy();
      Thread.currentThread().interrupt();
      throw new HostException(HostException.INTERRUPTED);
    }
  }

  private static @Nullable Termination finish(Closeable stream, @Nullable Process command)
      throws HostException {
    Attempt.run(stream::close);
    return command == null ? null : waitFor(command);
  }

  /** Standard input, or a command's output. */
  record Input(InputStream stream, @Nullable Process command) implements Channel {
    @Override
    public int read(byte[] target, int start, int length) throws HostException {
      return Math.max(0, Attempt.get(() -> stream.read(target, start, length)));
    }

    @Override
    public @Nullable Termination close() throws HostException {
      return finish(stream, command);
    }
  }

  /** Standard output or error, or a command's input. */
  record Output(OutputStream stream, @Nullable Process command) implements Channel {
    @Override
    public void write(byte[] source, int start, int length) throws HostException {
      Attempt.run(
          () -> {
            stream.write(source, start, length);
            stream.flush();
          });
    }

    @Override
    public @Nullable Termination close() throws HostException {
      return finish(stream, command);
    }
  }

  /** It appends by seeking, because Java opens no file for both reading and appending. */
  record File(SeekableByteChannel file, OpenMode mode) implements Channel {
    @Override
    public int read(byte[] target, int start, int length) throws HostException {
      if (!mode.reads()) {
        throw new HostException(HostException.BAD_DESCRIPTOR);
      }
      return Math.max(0, Attempt.get(() -> file.read(ByteBuffer.wrap(target, start, length))));
    }

    @Override
    public void write(byte[] source, int start, int length) throws HostException {
      if (mode.appends()) {
        seek(Origin.END, 0);
      }
      ByteBuffer bytes = ByteBuffer.wrap(source, start, length);
      while (bytes.hasRemaining()) {
        Attempt.get(() -> file.write(bytes));
      }
    }

    @Override
    public long seek(Origin origin, long offset) throws HostException {
      return Attempt.get(
          () -> {
            long base =
                switch (origin) {
                  case START -> 0;
                  case CURRENT -> file.position();
                  case END -> file.size();
                };
            return file.position(base + offset).position();
          });
    }

    @Override
    public @Nullable Termination close() throws HostException {
      return finish(file, null);
    }
  }
}
