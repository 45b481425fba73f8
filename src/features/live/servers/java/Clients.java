package org.apache.zookeeper.server.quorum;

import java.io.IOException;
import java.util.Base64;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.Watcher;
import org.apache.zookeeper.Watcher.Event.KeeperState;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;

/** ZooKeeper's own client. Each write creates a znode that is named after the zxid which the spec gives it. */
final class Clients {
    private static final String PREFIX = "write-";
    /** A write may wait for its quorum through any number of steps. */
    static final int SESSION_MILLISECONDS = 1_000_000;
    private static final int READ_SECONDS = 10;
    private static final Map<String, ZooKeeper> BY_NAME = new ConcurrentHashMap<>();

    static String pathOf(long zxid) {
        return "/" + PREFIX + Long.toHexString(zxid);
    }

    /** `session` is empty, or the id and the password of a session that the server knows. */
    static void connect(String name, String port, String[] session) throws IOException {
        String address = "127.0.0.1:" + port;
        Watcher watcher = event -> {
            if (event.getState() == KeeperState.Disconnected) {
                close(BY_NAME.get(name));
            }
        };
        BY_NAME.put(name, session.length == 0
                ? new ZooKeeper(address, SESSION_MILLISECONDS, watcher)
                : new ZooKeeper(address, SESSION_MILLISECONDS, watcher,
                        Long.parseLong(session[0]), Base64.getDecoder().decode(session[1])));
    }

    /** The answer comes as the event "told ZXID CODE". */
    static void create(String name, long zxid) {
        BY_NAME.get(name).create(pathOf(zxid), new byte[0], ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT,
                (code, path, context, created) -> Lines.event("told " + zxid + " " + Code.get(code)), null);
    }

    /** "has" and the zxids, or "failed". A sync comes first, so that the answer is not a stale one. */
    static String read(String port) throws IOException {
        ZooKeeper client = new ZooKeeper("127.0.0.1:" + port, SESSION_MILLISECONDS, event -> {});
        CompletableFuture<List<String>> children = new CompletableFuture<>();
        client.sync("/", (code, path, context) -> {
            if (code != Code.OK.intValue()) {
                children.complete(null);
            }
        }, null);
        client.getChildren("/", false, (code, path, context, names) -> children.complete(names), null);
        List<String> names = children.completeOnTimeout(null, READ_SECONDS, TimeUnit.SECONDS).join();
        close(client);
        return names == null ? "failed" : zxidsOf(names).mapToObj(zxid -> " " + zxid).collect(Collectors.joining("", "has", ""));
    }

    /** The writes among the children of the root. */
    static LongStream zxidsOf(Collection<String> names) {
        return names.stream()
                .filter(name -> name.startsWith(PREFIX))
                .mapToLong(name -> Long.parseLong(name.substring(PREFIX.length()), 16));
    }

    /** Closing waits for the server, which may be held. A client that is left open would dial again. */
    static void close(ZooKeeper client) {
        if (client == null) {
            return;
        }
        new Thread(() -> {
            try {
                client.close();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }).start();
    }
}
