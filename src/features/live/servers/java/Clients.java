package org.apache.zookeeper.server.quorum;

import java.io.IOException;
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
import org.apache.zookeeper.Watcher.Event.KeeperState;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;

/** ZooKeeper's own client. Each write creates a znode that is named after the zxid which the spec gives it. */
final class Clients {
    private static final String PREFIX = "write-";
    /** A write may wait for its quorum through any number of steps. */
    private static final int SESSION_MILLISECONDS = 1_000_000;
    private static final int READ_SECONDS = 10;
    private static final Map<String, ZooKeeper> BY_SESSION = new ConcurrentHashMap<>();

    static String pathOf(long zxid) {
        return "/" + PREFIX + Long.toHexString(zxid);
    }

    /** The answer comes as the event "told ZXID CODE". Writes to one leader share a connection, and so keep their order. */
    static void create(String leader, String port, long zxid) throws IOException {
        if (!BY_SESSION.containsKey(leader)) {
            BY_SESSION.put(leader, new ZooKeeper("127.0.0.1:" + port, SESSION_MILLISECONDS, event -> {
                if (event.getState() == KeeperState.Disconnected) {
                    close(BY_SESSION.remove(leader));
                }
            }));
        }
        BY_SESSION.get(leader).create(pathOf(zxid), new byte[0], ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT,
                (code, path, context, name) -> Lines.event("told " + zxid + " " + Code.get(code)), null);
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
