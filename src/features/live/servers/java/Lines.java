package org.apache.zookeeper.server.quorum;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.net.URLDecoder;
import java.util.Arrays;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** How both programs talk to flecheck: commands come on stdin, and answers and events go to stdout. */
final class Lines {
    interface Commands {
        Object obey(String[] words) throws Exception;
    }

    private static final PrintStream OUT = new PrintStream(new FileOutputStream(FileDescriptor.out));

    /** Never returns. A thread of its own reads stdin, so that its end is noticed even while a command is stuck. */
    static void serve(Commands commands, Runnable atEnd) {
        System.setOut(System.err);
        BlockingQueue<String> queue = new LinkedBlockingQueue<>();
        new Thread(() -> readInto(queue, atEnd), "stdin").start();
        try {
            while (true) {
                String[] words = queue.take().split(" ");
                Arrays.setAll(words, at -> URLDecoder.decode(words[at], UTF_8));
                answer(commands.obey(words));
            }
        } catch (Throwable thrown) {
            die(thrown, atEnd);
        }
    }

    private static void readInto(BlockingQueue<String> queue, Runnable atEnd) {
        try (BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8))) {
            in.lines().forEach(queue::add);
        } catch (IOException | RuntimeException e) {
            e.printStackTrace();
        }
        atEnd.run();
        Runtime.getRuntime().halt(0);
    }

    static void die(Throwable thrown, Runnable atEnd) {
        System.err.println("fatal: " + thrown);
        atEnd.run();
        Runtime.getRuntime().halt(1);
    }

    static void answer(Object text) {
        write("= " + text);
    }

    static void event(String text) {
        write("! " + text);
    }

    private static synchronized void write(String line) {
        byte[] bytes = (line + "\n").getBytes(UTF_8);
        OUT.write(bytes, 0, bytes.length);
    }
}
