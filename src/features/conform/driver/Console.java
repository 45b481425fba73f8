package org.apache.zookeeper.server.quorum;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.concurrent.BlockingDeque;
import java.util.concurrent.LinkedBlockingDeque;

/** Commands in and answers out. The JVM may print to stdout too, so each answer begins with "= ". */
final class Console {
    private final PrintStream out = new PrintStream(new BufferedOutputStream(new FileOutputStream(FileDescriptor.out)));
    private final BlockingDeque<Command> commands = new LinkedBlockingDeque<>();

    Console() {
        System.setOut(System.err);
        Thread reader = new Thread(this::readUntilClosed, "stdin");
        reader.setDaemon(true);
        reader.start();
    }

    /** On its own thread, so that the JVM ends with its parent even while the election is stuck. */
    private void readUntilClosed() {
        try (BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8))) {
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                commands.add(new Command(line));
            }
        } catch (IOException e) {
            e.printStackTrace();
        }
        Runtime.getRuntime().halt(0);
    }

    /** A command for the oracle is answered here, since it may come wherever the server is. */
    Command read() {
        Command command = next();
        for (; command.is("oracle"); command = next()) {
            try {
                answer(Oracle.obey(command));
            } catch (IOException e) {
                throw new Error(e);
            }
        }
        return command;
    }

    private Command next() {
        if (commands.isEmpty()) {
            out.flush();
        }
        try {
            return commands.take();
        } catch (InterruptedException e) {
            throw new Error("the driver was interrupted", e);
        }
    }

    void unread(Command command) {
        commands.addFirst(command);
    }

    void answer(CharSequence text) {
        byte[] line = ("= " + text + "\n").getBytes(UTF_8);
        out.write(line, 0, line.length);
    }
}
