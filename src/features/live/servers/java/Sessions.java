package org.apache.zookeeper.server.quorum;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import org.apache.zookeeper.AsyncCallback;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.OpResult;
import org.apache.zookeeper.WatchedEvent;
import org.apache.zookeeper.Watcher.Event.KeeperState;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.Stat;

/**
 * Named sessions of ZooKeeper's own client, for recipes.
 *
 *   open NAME PORT ROOT           begins to connect, with ROOT as its chroot
 *   call NAME OPERATION           queues a request. An operation is five words: OP PATH DATA VERSION FLAGS
 *   multi NAME OPERATION...       queues a multi
 *   expire NAME PORT              ends the session as its expiry would, from another connection
 *   close NAME
 *
 * The events are "watched NAME TYPE PATH" and "replied NAME CODE JSON", in the order in which the client has them.
 */
final class Sessions {
    /** No session expires by itself. */
    private static final int SESSION_MILLISECONDS = 1_000_000;
    private static final int OPERATION_WORDS = 5;
    private static final Map<String, ZooKeeper> BY_NAME = new ConcurrentHashMap<>();
    /** A client that is closing still has events, which would be taken for those of the next one of its name. */
    private static final Map<String, AtomicBoolean> IS_OPEN = new ConcurrentHashMap<>();

    static void obey(String[] words) throws Exception {
        String name = words[1];
        ZooKeeper client = BY_NAME.get(name);
        switch (words[0]) {
            case "open":
                String address = "127.0.0.1:" + words[2] + words[3];
                AtomicBoolean isOpen = new AtomicBoolean(true);
                IS_OPEN.put(name, isOpen);
                BY_NAME.put(name, new ZooKeeper(address, SESSION_MILLISECONDS, event -> {
                    if (isOpen.get()) {
                        watched(name, event);
                    }
                }));
                break;
            case "call":
                call(name, client, Arrays.copyOfRange(words, 2, words.length));
                break;
            case "multi":
                List<Op> operations = new ArrayList<>();
                for (int at = 2; at < words.length; at += OPERATION_WORDS) {
                    operations.add(operationOf(Arrays.copyOfRange(words, at, at + OPERATION_WORDS)));
                }
                client.multi(operations, (code, path, context, results) -> replied(name, code, jsonOf(results)), null);
                break;
            case "expire":
                expire(client, words[2]);
                break;
            case "close":
                IS_OPEN.remove(name).set(false);
                Clients.close(BY_NAME.remove(name));
                break;
            default:
                throw new IllegalArgumentException(words[0]);
        }
    }

    private static void call(String name, ZooKeeper client, String[] words) {
        String path = words[1];
        byte[] data = words[2].getBytes(UTF_8);
        int version = Integer.parseInt(words[3]);
        boolean watch = words[4].contains("w");
        AsyncCallback.VoidCallback done = (code, at, context) -> replied(name, code, "null");
        switch (words[0]) {
            case "create":
                AsyncCallback.StringCallback created = (code, at, context, made) -> replied(name, code, quoted(made));
                client.create(path, data, ZooDefs.Ids.OPEN_ACL_UNSAFE, modeOf(words[4]), created, null);
                break;
            case "delete":
                client.delete(path, version, done, null);
                break;
            case "setData":
                client.setData(path, data, version,
                        (code, at, context, stat) -> replied(name, code, stat == null ? "null" : "" + stat.getVersion()), null);
                break;
            case "exists":
                client.exists(path, watch, (code, at, context, stat) -> replied(name, code, jsonOf(null, stat)), null);
                break;
            case "getData":
                client.getData(path, watch, (code, at, context, read, stat) -> replied(name, code, jsonOf(read, stat)), null);
                break;
            case "getChildren":
                AsyncCallback.ChildrenCallback listed = (code, at, context, names) -> replied(name, code,
                        names == null ? "null" : names.stream().map(Sessions::quoted).collect(Collectors.joining(",", "[", "]")));
                client.getChildren(path, watch, listed, null);
                break;
            case "sync":
                client.sync("/", done, null);
                break;
            default:
                throw new IllegalArgumentException(words[0]);
        }
    }

    private static Op operationOf(String[] words) {
        byte[] data = words[2].getBytes(UTF_8);
        int version = Integer.parseInt(words[3]);
        switch (words[0]) {
            case "create":
                return Op.create(words[1], data, ZooDefs.Ids.OPEN_ACL_UNSAFE, modeOf(words[4]));
            case "delete":
                return Op.delete(words[1], version);
            case "setData":
                return Op.setData(words[1], data, version);
            default:
                return Op.check(words[1], version);
        }
    }

    private static CreateMode modeOf(String flags) {
        return CreateMode.valueOf((flags.contains("e") ? "EPHEMERAL" : "PERSISTENT") + (flags.contains("s") ? "_SEQUENTIAL" : ""));
    }

    /** The leader ends an expired session with the same transaction, `closeSession`. */
    private static void expire(ZooKeeper client, String port) throws Exception {
        CompletableFuture<KeeperState> told = new CompletableFuture<>();
        ZooKeeper twin = new ZooKeeper("127.0.0.1:" + port, SESSION_MILLISECONDS, event -> told.complete(event.getState()),
                client.getSessionId(), client.getSessionPasswd());
        told.get();
        twin.close();
    }

    private static void watched(String name, WatchedEvent event) {
        String path = event.getPath();
        Lines.event("watched " + name + " " + (path == null ? event.getState() + " " : event.getType() + " " + encoded(path)));
    }

    private static void replied(String name, int code, String json) {
        Lines.event("replied " + name + " " + Code.get(code) + " " + encoded(json));
    }

    private static String jsonOf(List<OpResult> results) {
        return results == null ? "null" : results.stream().map(result -> {
            if (result instanceof OpResult.CreateResult) {
                return quoted(((OpResult.CreateResult) result).getPath());
            }
            return result instanceof OpResult.SetDataResult ? "" + ((OpResult.SetDataResult) result).getStat().getVersion() : "null";
        }).collect(Collectors.joining(",", "[", "]"));
    }

    private static String jsonOf(byte[] data, Stat stat) {
        if (stat == null) {
            return "null";
        }
        long id = stat.getEphemeralOwner();
        String owner = id == 0 ? null : BY_NAME.entrySet().stream().filter(named -> named.getValue().getSessionId() == id)
                .map(Map.Entry::getKey).findFirst().orElse(Long.toHexString(id));
        String read = data == null ? "" : "\"data\":" + quoted(new String(data, UTF_8)) + ",";
        return "{" + read + "\"version\":" + stat.getVersion() + ",\"owner\":" + quoted(owner) + "}";
    }

    private static String quoted(String text) {
        return text == null ? "null" : text.chars().mapToObj(unit -> String.format("\\u%04x", unit)).collect(Collectors.joining("", "\"", "\""));
    }

    private static String encoded(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }
}
