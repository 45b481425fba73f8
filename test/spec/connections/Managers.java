package org.apache.zookeeper.server.quorum;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.reflect.Field;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.apache.zookeeper.server.quorum.auth.NullQuorumAuthLearner;
import org.apache.zookeeper.server.quorum.auth.NullQuorumAuthServer;
import org.apache.zookeeper.server.quorum.flexible.QuorumMaj;

/**
 * Three real QuorumCnxManagers on loopback ports. Each line of input is a command, a tab and the state that
 * should follow. Their threads cannot be stepped, so it waits for that state, and prints the one that it sees.
 */
public final class Managers {
    private static final String HOST = "127.0.0.1";
    private final long patienceMs;
    private final Properties config = new Properties();
    /** Bound and never listening, so that the port of a server that is down is still nobody else's. */
    private final List<Socket> reservations = new ArrayList<>();
    private final Map<Long, QuorumCnxManager> running = new TreeMap<>();
    private final Map<Long, Map<Long, List<Long>>> received = new TreeMap<>();

    private Managers(long patienceMs) throws Exception {
        this.patienceMs = patienceMs;
        for (int id = 1; id <= 3; id++) config.put("server." + id, HOST + ":" + reserve() + ":" + reserve());
    }

    public static void main(String[] args) throws Exception {
        Managers managers = new Managers(Long.parseLong(args[0]));
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        try {
            for (String line = input.readLine(); line != null; line = input.readLine()) {
                String[] parts = line.split("\t", -1);
                managers.obey(parts[0].split(" "));
                boolean agrees = managers.await(() -> managers.state().equals(parts[1]) && managers.isIdle());
                System.out.println(managers.state());
                if (!agrees) break;
            }
        } catch (Throwable error) {
            error.printStackTrace();
        }
        System.exit(0);
    }

    private int reserve() throws Exception {
        Socket socket = new Socket();
        socket.setReuseAddress(true);
        socket.bind(new InetSocketAddress(HOST, 0));
        reservations.add(socket);
        return socket.getLocalPort();
    }

    private void obey(String[] words) throws Exception {
        long id = Long.parseLong(words[1]);
        long peer = words.length > 2 ? Long.parseLong(words[2]) : id;
        switch (words[0]) {
            case "start":
                start(id);
                break;
            case "stop":
                running.remove(id).halt();
                break;
            case "send":
                running.get(id).toSend(peer, ByteBuffer.allocate(8).putLong(0, Long.parseLong(words[3])));
                break;
            case "connect-all":
                running.get(id).connectAll();
                break;
            case "break":
                running.get(id).senderWorkerMap.get(peer).sock.close();
                break;
            default:
                throw new IllegalArgumentException(words[0]);
        }
    }

    private void start(long id) throws Exception {
        QuorumPeer peer = new QuorumPeer();
        peer.setMyid(id);
        peer.setQuorumVerifier(new QuorumMaj(config), false);
        QuorumCnxManager manager = new QuorumCnxManager(
            peer, id, peer.getView(), new NullQuorumAuthServer(), new NullQuorumAuthLearner(), 0, false, 20, false);
        manager.listener.start();
        if (!await(() -> isListening(manager))) throw new IllegalStateException(id + " does not listen");
        running.put(id, manager);
        received.put(id, new TreeMap<>());
    }

    private static boolean isListening(QuorumCnxManager manager) throws Exception {
        List<?> handlers = (List<?>) field(manager.listener, "listenerHandlers");
        ServerSocket socket = handlers == null ? null : (ServerSocket) field(handlers.get(0), "serverSocket");
        return socket != null && socket.isBound();
    }

    /** No dial is under way, and each connection has its two threads. One that is dying can still take a message. */
    private boolean isIdle() throws Exception {
        Thread[] threads = new Thread[Thread.activeCount() + 50];
        long senders = Arrays.stream(threads, 0, Thread.enumerate(threads))
            .filter(thread -> thread instanceof QuorumCnxManager.SendWorker)
            .count();
        for (QuorumCnxManager manager : running.values()) {
            if (!((Collection<?>) field(manager, "inprogressConnections")).isEmpty()) return false;
            if (manager.getThreadCount() != 2 * manager.senderWorkerMap.size()) return false;
            senders -= manager.senderWorkerMap.size();
        }
        return senders == 0;
    }

    private String state() throws Exception {
        List<String> facts = new ArrayList<>();
        for (long id : running.keySet()) {
            QuorumCnxManager manager = running.get(id);
            for (QuorumCnxManager.Message mail; (mail = manager.pollRecvQueue(0, TimeUnit.SECONDS)) != null; )
                received.get(id).computeIfAbsent(mail.sid, from -> new ArrayList<>()).add(mail.buffer.getLong(0));
            facts.add(id + " haveDelivered=" + manager.haveDelivered() + " received=" + received.get(id));
            int ownPort = manager.self.getElectionAddress().getOne().getPort();
            for (long peer : new TreeSet<>(manager.queueSendMap.keySet())) {
                QuorumCnxManager.SendWorker worker = manager.senderWorkerMap.get(peer);
                String socket = worker == null ? "none" : worker.sock.getLocalPort() == ownPort ? "accepted" : "dialled";
                ByteBuffer last = manager.lastMessageSent.get(peer);
                facts.add(id + ">" + peer + " " + socket + " waiting=" + manager.queueSendMap.get(peer).size()
                    + " last=" + (last == null ? null : last.getLong(0)));
            }
        }
        return String.join("; ", facts);
    }

    private boolean await(Callable<Boolean> condition) throws Exception {
        for (long end = System.currentTimeMillis() + patienceMs; System.currentTimeMillis() < end; Thread.sleep(1))
            if (condition.call()) return true;
        return false;
    }

    private static Object field(Object owner, String name) throws Exception {
        Field field = owner.getClass().getDeclaredField(name);
        field.setAccessible(true);
        return field.get(owner);
    }
}
