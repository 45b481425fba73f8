package org.apache.zookeeper.server.quorum;

import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import org.apache.zookeeper.server.SessionTracker;
import org.apache.zookeeper.server.ZooKeeperServer;

/**
 * Runs one whole server, as `QuorumPeerMain` does, and answers questions about it. It ends when its stdin closes.
 *
 *   start ID CONFIG LOG [KEY=VALUE...]  boots with these system properties
 *   state                               the server's fields, as JSON
 *   vote FROM BYTES                     delivers a vote that has no connection, such as its own
 *   session                             has a leader track a new session, and gives its id and password
 *   interrupt                           ends the wait that a leader is in, as its timeout would
 *   wake                                wakes a leader's ping loop, which then looks at the clock
 *   tick MILLISECONDS                   sets tickTime
 *
 * The event "down" says that ZooKeeper itself has refused to boot, or has chosen to exit.
 */
public final class Launcher extends QuorumPeerMain {
    public static void main(String[] args) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> Lines.event("down")));
        Lines.serve(new Launcher()::obey, () -> {});
    }

    private Object obey(String[] words) throws Exception {
        switch (words[0]) {
            case "start":
                ServerLog.open(words[3], words[1]);
                Arrays.stream(words).skip(4).map(word -> word.split("=")).forEach(is -> System.setProperty(is[0], is[1]));
                new Thread(() -> runServer(words[2]), "main").start();
                break;
            case "state":
                return PeerState.of(quorumPeer);
            case "vote":
                ByteBuffer vote = ByteBuffer.wrap(Base64.getDecoder().decode(words[2]));
                PeerState.managerOf(quorumPeer).addToRecvQueue(new QuorumCnxManager.Message(vote, Long.parseLong(words[1])));
                break;
            case "session":
                return newSession(quorumPeer.getActiveServer());
            case "interrupt":
                quorumPeer.interrupt();
                break;
            case "wake":
                synchronized (quorumPeer.leader) {
                    quorumPeer.leader.notifyAll();
                }
                break;
            case "tick":
                quorumPeer.setTickTime(Integer.parseInt(words[1]));
                break;
            default:
                throw new IllegalArgumentException(words[0]);
        }
        return "ok";
    }

    /** This is `ZooKeeperServer.createSession` without the transaction, which would take a zxid. */
    private static String newSession(ZooKeeperServer server) throws ReflectiveOperationException {
        long id = ((SessionTracker) PeerState.get(server, "sessionTracker")).createSession(Clients.SESSION_MILLISECONDS);
        Method password = ZooKeeperServer.class.getDeclaredMethod("generatePasswd", long.class);
        password.setAccessible(true);
        return id + " " + Base64.getEncoder().encodeToString((byte[]) password.invoke(server, id));
    }

    private void runServer(String config) {
        try {
            initializeAndRun(new String[] {config});
            throw new IllegalStateException("the server stopped by itself");
        } catch (Throwable thrown) {
            boolean isAboutData = Arrays.stream(thrown.getStackTrace())
                    .anyMatch(frame -> frame.getMethodName().equals("loadDataBase"));
            if (isAboutData && !(thrown instanceof LinkageError)) {
                Lines.event("down");
            }
            Lines.die(thrown, () -> {});
        }
    }
}
