package org.apache.zookeeper.server.quorum;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.InputStreamReader;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.math.BigInteger;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.jute.BinaryInputArchive;
import org.apache.jute.BinaryOutputArchive;
import org.apache.zookeeper.server.quorum.QuorumPeer.ServerState;

/**
 * Server 2 of three, with its real connection manager and election threads. This program is server 1, at the
 * other end of a loopback socket. Each line of input is a command, and draws one line. Bytes are in hex.
 * Reflection lets one source serve every release. The working folder must hold a myid of 2.
 */
public final class Bytes {
    private static final String HOST = "127.0.0.1";
    /** The leader of a notification that is sent behind another, to show that the first has been dealt with. */
    private static final long MARKER = 77;

    private final ServerSocketChannel listener = ServerSocketChannel.open().bind(new InetSocketAddress(HOST, 0));
    private final QuorumPeer peer = new QuorumPeer() {
        public long getLastLoggedZxid() {
            return 0;
        }

        public long getAcceptedEpoch() {
            return 0;
        }
    };
    private QuorumCnxManager manager;
    private FastLeaderElection election;
    private Socket link;

    private Bytes() throws Exception {
        Properties settings = new Properties();
        for (String key : new String[] {"clientPort", "tickTime", "initLimit", "syncLimit"}) settings.put(key, "1000");
        settings.put("dataDir", System.getProperty("user.dir"));
        // Nothing binds or dials the ports of 2 and 3.
        settings.put("server.1", HOST + ":1:" + listener.socket().getLocalPort());
        settings.put("server.2", HOST + ":2:3");
        settings.put("server.3", HOST + ":4:5");
        QuorumPeerConfig config = new QuorumPeerConfig();
        config.parseProperties(settings);
        peer.setMyid(2);
        call(peer, "setQuorumPeers", config.getServers());
        call(peer, "setQuorumVerifier", config.getQuorumVerifier());
        call(peer, "setQuorumVerifier", config.getQuorumVerifier(), false);
        call(peer, "initialize");
    }

    public static void main(String[] args) {
        try {
            Bytes bytes = new Bytes();
            BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
            for (String line; (line = input.readLine()) != null; ) System.out.println(bytes.obey(line.split(" ")));
        } catch (Throwable error) {
            error.printStackTrace();
        }
        System.exit(0);
    }

    private String obey(String[] words) throws Exception {
        switch (words[0]) {
            case "dial":
                return dial(Boolean.parseBoolean(words[1]));
            case "config":
                return hex(peer.getQuorumVerifier().toString().getBytes("UTF-8"));
            case "read":
                return read(unhex(words[1]));
            case "answer":
                return answer(words);
            case "accept":
                return accept(unhex(words[1]));
            case "register":
                return register();
            case "handle":
                return handle(unhex(words[1]));
            default:
                throw new IllegalArgumentException(words[0]);
        }
    }

    /** A new manager and election call server 1. The answer is their opening message. */
    private String dial(boolean multiAddress) throws Exception {
        call(peer, "setMultiAddressEnabled", multiAddress);
        call(peer, "setMultiAddressReachabilityCheckEnabled", false);
        Object created = call(peer, "createCnxnManager");
        manager = created != null
            ? (QuorumCnxManager) created
            : QuorumCnxManager.class.getConstructor(QuorumPeer.class).newInstance(peer);
        election = new FastLeaderElection(peer, manager);
        call(election, "start");
        manager.toSend(1L, ByteBuffer.wrap(new byte[] {-1}));
        link = listener.accept().socket();
        link.setTcpNoDelay(true);
        link.setSoTimeout(20_000);
        // The opening is all that comes before that message of one byte.
        String seen = "";
        while (!seen.endsWith("00000001ff")) seen += hex(new byte[] {new DataInputStream(link.getInputStream()).readByte()});
        return seen.substring(0, seen.length() - 10);
    }

    /** What the receiver thread queues for the loop: "STATE LEADER ZXID ROUND EPOCH VERSION HAS-CONFIG". */
    private String read(byte[] message) throws Exception {
        peer.setPeerState(ServerState.LOOKING);
        long receivers = countReceivers();
        send(message);
        send(ByteBuffer.allocate(28).putInt(1).putLong(MARKER).array());
        String result = "dropped";
        while (countReceivers() == receivers) {
            FastLeaderElection.Notification n = election.recvqueue.poll(20, TimeUnit.MILLISECONDS);
            if (n == null) continue;
            if (n.leader == MARKER) return result;
            Object round = get(n, "electionEpoch") == null ? get(n, "epoch") : get(n, "electionEpoch");
            result = n.state + " " + n.leader + " " + n.zxid + " " + round + " " + get(n, "peerEpoch")
                + " " + get(n, "version") + " " + (get(n, "qv") != null);
        }
        dial(false);
        return "fatal";
    }

    private static long countReceivers() {
        Thread[] threads = new Thread[Thread.activeCount() + 50];
        return Arrays.stream(threads, 0, Thread.enumerate(threads))
            .filter(thread -> thread.getName().startsWith("WorkerReceiver"))
            .count();
    }

    /** "answer QUESTION STATE LEADER ZXID ROUND EPOCH [SYNCED-EPOCH]": the bytes with which it answers, once decided. */
    private String answer(String[] words) throws Exception {
        Vote vote = new Vote(Long.parseLong(words[3]), Long.parseLong(words[4]));
        long round = Long.parseLong(words[5]);
        set(vote, "electionEpoch", round);
        set(vote, "peerEpoch", Long.parseLong(words[6]));
        set(election, "logicalclock", get(election, "logicalclock") instanceof Long ? round : new AtomicLong(round));
        peer.setPeerState(ServerState.valueOf(words[2]));
        peer.setCurrentVote(vote);
        set(peer, "bcVote", null);
        if (words.length > 7) call(peer, "updateElectionVote", Long.parseLong(words[7]));
        send(unhex(words[1]));
        DataInputStream input = new DataInputStream(link.getInputStream());
        byte[] reply = new byte[input.readInt()];
        input.readFully(reply);
        return hex(reply);
    }

    /** Whether it keeps a connection that server 3 begins with this opening. */
    private String accept(byte[] opening) throws Exception {
        SocketChannel accepted = sending(opening);
        Map<?, ?> senders = (Map<?, ?>) get(manager, "senderWorkerMap");
        senders.remove(3L);
        Class<?> wanted = method(manager, "receiveConnection", 1).getParameterTypes()[0];
        call(manager, "receiveConnection", wanted == Socket.class ? accepted.socket() : accepted);
        return String.valueOf(senders.containsKey(3L));
    }

    /** The data of its FOLLOWERINFO. No leader answers. */
    private String register() throws Exception {
        Learner learner = new Learner();
        ByteArrayOutputStream sent = new ByteArrayOutputStream();
        learner.self = peer;
        learner.bufferedOutput = new BufferedOutputStream(sent);
        learner.leaderOs = BinaryOutputArchive.getArchive(learner.bufferedOutput);
        learner.leaderIs = BinaryInputArchive.getArchive(new ByteArrayInputStream(new byte[0]));
        try {
            learner.registerWithLeader(Leader.FOLLOWERINFO);
        } catch (java.io.EOFException expected) {
            // The packet has been written.
        }
        QuorumPacket packet = new QuorumPacket();
        BinaryInputArchive.getArchive(new ByteArrayInputStream(sent.toByteArray())).readRecord(packet, "packet");
        return hex(packet.getData());
    }

    /** "ID PROTOCOL", as a LearnerHandler reads them. Its leader is a blank, so it fails soon after. */
    private String handle(byte[] data) throws Exception {
        ByteArrayOutputStream packet = new ByteArrayOutputStream();
        BinaryOutputArchive.getArchive(packet).writeRecord(new QuorumPacket(Leader.FOLLOWERINFO, 0, data, null), "packet");
        Socket socket = sending(packet.toByteArray()).socket();
        Object unsafe = field(Class.forName("sun.misc.Unsafe"), "theUnsafe").get(null);
        Object leader = call(unsafe, "allocateInstance", Leader.class);
        set(leader, "self", peer);
        set(leader, "learners", new HashSet<>());
        Constructor<?> make = LearnerHandler.class.getDeclaredConstructors()[0];
        LearnerHandler handler = (LearnerHandler) (make.getParameterCount() == 2
            ? make.newInstance(socket, leader)
            : make.newInstance(socket, new BufferedInputStream(socket.getInputStream()), leader));
        try {
            handler.run();
        } catch (NullPointerException expected) {
            // The packet has been read.
        }
        return get(handler, "sid") + " " + get(handler, "version");
    }

    /** The accepting end of a new connection on which these bytes have been written. */
    private SocketChannel sending(byte[] bytes) throws Exception {
        SocketChannel.open(listener.getLocalAddress()).write(ByteBuffer.wrap(bytes));
        return listener.accept();
    }

    private void send(byte[] message) throws Exception {
        DataOutputStream output = new DataOutputStream(new BufferedOutputStream(link.getOutputStream()));
        output.writeInt(message.length);
        output.write(message);
        output.flush();
    }

    private static String hex(byte[] bytes) {
        return String.format("%0" + 2 * bytes.length + "x", new BigInteger(1, bytes));
    }

    private static byte[] unhex(String hex) {
        byte[] bytes = new BigInteger("01" + hex, 16).toByteArray();
        return Arrays.copyOfRange(bytes, 1, bytes.length);
    }

    /** This and the next two do nothing, or give null, where a release has no such member. */
    private static Object call(Object owner, String name, Object... arguments) throws Exception {
        Method method = method(owner, name, arguments.length);
        return method == null ? null : method.invoke(owner, arguments);
    }

    private static Object get(Object owner, String name) throws Exception {
        Field field = field(owner.getClass(), name);
        return field == null ? null : field.get(owner);
    }

    private static void set(Object owner, String name, Object value) throws Exception {
        Field field = field(owner.getClass(), name);
        if (field != null) field.set(owner, value);
    }

    private static Method method(Object owner, String name, int arity) {
        for (Class<?> type = owner.getClass(); type != Thread.class && type != null; type = type.getSuperclass()) {
            for (Method method : type.getDeclaredMethods()) {
                if (method.getName().equals(name) && method.getParameterCount() == arity) {
                    method.setAccessible(true);
                    return method;
                }
            }
        }
        return null;
    }

    private static Field field(Class<?> owner, String name) {
        for (Class<?> type = owner; type != Thread.class && type != null; type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (field.getName().equals(name)) {
                    field.setAccessible(true);
                    return field;
                }
            }
        }
        return null;
    }
}
