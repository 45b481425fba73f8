package org.apache.zookeeper.server.quorum;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.Locale;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.helpers.FormattingTuple;
import org.slf4j.helpers.MessageFormatter;

/**
 * Writes a server's log in the layout that ZooKeeper ships with. Builds come with logback, with log4j or with
 * neither, so none of those can be counted on.
 */
public final class ServerLog {
    private static final Set<String> LEVELS = Set.of("info", "warn", "error");
    private static final Set<String> ENABLED = Set.of("isInfoEnabled", "isWarnEnabled", "isErrorEnabled");
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss,SSS", Locale.ROOT);
    /** The frames above the one that logs are `write`, `invoke`, its lambda and the proxy. */
    private static final int CALLER = 4;
    private static OutputStream file;
    private static String myid;

    /** Until then, every line is dropped. */
    static synchronized void open(String path, String id) throws IOException {
        file = new FileOutputStream(path, true);
        myid = id;
    }

    public static Logger logger(String name) {
        return (Logger) Proxy.newProxyInstance(Logger.class.getClassLoader(), new Class<?>[] {Logger.class},
                (proxy, method, arguments) -> invoke(name, method, arguments));
    }

    private static Object invoke(String name, Method method, Object[] arguments) throws IOException {
        if (LEVELS.contains(method.getName())) {
            boolean isSpread = arguments.length == 2 && arguments[1] instanceof Object[];
            Object[] values = isSpread ? (Object[]) arguments[1] : Arrays.copyOfRange(arguments, 1, arguments.length);
            write(method.getName(), MessageFormatter.arrayFormat(String.valueOf(arguments[0]), values));
        }
        if (method.getReturnType() == boolean.class) {
            return ENABLED.contains(method.getName());
        }
        return method.getReturnType() == String.class ? name : null;
    }

    private static synchronized void write(String level, FormattingTuple message) throws IOException {
        Throwable thrown = message.getThrowable();
        // A thread that lacks a library would only log that and end, which would look like a mismatch.
        if (thrown instanceof NoClassDefFoundError) {
            Lines.die(thrown, () -> {});
        }
        if (file == null) {
            return;
        }
        StackTraceElement caller = new Throwable().getStackTrace()[CALLER];
        String type = caller.getClassName().substring(caller.getClassName().lastIndexOf('.') + 1);
        StringWriter entry = new StringWriter();
        entry.append(TIME.format(LocalDateTime.now()) + " [myid:" + myid + "] - ");
        entry.append((level.toUpperCase(Locale.ROOT) + " ").substring(0, 5));
        entry.append(" [" + Thread.currentThread().getName() + ":" + type + "@" + caller.getLineNumber() + "] - ");
        entry.append(message.getMessage() + "\n");
        if (thrown != null) {
            thrown.printStackTrace(new PrintWriter(entry));
        }
        file.write(entry.toString().getBytes(UTF_8));
    }
}
