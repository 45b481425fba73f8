package org.apache.zookeeper.server.quorum;

import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.zookeeper.jmx.MBeanRegistry;
import org.apache.zookeeper.jmx.ZKMBeanInfo;

/** What is private, or differs from one release to the next, reached by reflection. */
final class Release {
    static final int FAST_LEADER_ELECTION = 3;
    private static final Method PARSE_DYNAMIC_CONFIG = method(QuorumPeerConfig.class, "parseDynamicConfig");
    private static final Method SET_QUORUM_VERIFIER = method(QuorumPeer.class, "setQuorumVerifier");
    private static final Method UPDATE_ELECTION_VOTE = method(QuorumPeer.class, "updateElectionVote");
    private static final Method START_WORKERS = method(FastLeaderElection.class, "start");

    static void prepare() throws ReflectiveOperationException {
        System.setProperty("zookeeper.admin.enableServer", "false");
        field(MBeanRegistry.class, "instance").set(null, new MBeanRegistry() {
            @Override
            public void register(ZKMBeanInfo bean, ZKMBeanInfo parent) {}

            @Override
            public void unregister(ZKMBeanInfo bean) {}
        });
        if (PARSE_DYNAMIC_CONFIG != null) {
            // Otherwise a lone voter with observers is refused.
            call(method(QuorumPeerConfig.class, "setStandaloneEnabled"), null, false);
        }
        // Before 3.5.3 it is always on. It changes nothing while no configuration has a version.
        Method enableReconfig = method(QuorumPeerConfig.class, "setReconfigEnabled");
        if (enableReconfig != null) {
            call(enableReconfig, null, true);
        }
    }

    /** The release's own parser makes the quorum. The working folder holds a myid. */
    static void configure(QuorumPeer peer, Properties config) throws Exception {
        if (PARSE_DYNAMIC_CONFIG != null) {
            String oracle = config.containsKey("oraclePath") ? Oracle.file.toString() : null;
            Object[] arguments = {config, FAST_LEADER_ELECTION, false, true, oracle};
            Object[] taken = Arrays.copyOf(arguments, PARSE_DYNAMIC_CONFIG.getParameterCount());
            call(SET_QUORUM_VERIFIER, peer, call(PARSE_DYNAMIC_CONFIG, null, taken), false);
            return;
        }
        Properties whole = new Properties();
        whole.putAll(config);
        whole.remove("oraclePath");
        whole.setProperty("dataDir", ".");
        for (String required : new String[] {"clientPort", "tickTime", "initLimit", "syncLimit"}) {
            whole.setProperty(required, "1");
        }
        QuorumPeerConfig parsed = new QuorumPeerConfig();
        parsed.parseProperties(whole);
        call(method(QuorumPeer.class, "setQuorumPeers"), peer, parsed.getServers());
        call(SET_QUORUM_VERIFIER, peer, parsed.getQuorumVerifier());
    }

    /** Older constructors start both workers. The receiver ends at its first poll, the sender if interrupted. */
    static void endWorkerThreads() throws InterruptedException {
        if (START_WORKERS != null) {
            return;
        }
        Thread[] threads = new Thread[Thread.activeCount() + 2];
        for (Thread thread : Arrays.copyOf(threads, Thread.enumerate(threads))) {
            if (thread.getName().startsWith("Worker")) {
                thread.interrupt();
                thread.join();
            }
        }
    }

    static Runnable worker(FastLeaderElection election, String name) throws ReflectiveOperationException {
        Object messenger = field(FastLeaderElection.class, "messenger").get(election);
        return (Runnable) field(messenger.getClass(), name).get(messenger);
    }

    static void sendNotifications(FastLeaderElection election) {
        call(method(FastLeaderElection.class, "sendNotifications"), election);
    }

    static void setClock(FastLeaderElection election, long round) throws ReflectiveOperationException {
        Field clock = field(FastLeaderElection.class, "logicalclock");
        clock.set(election, clock.getType() == AtomicLong.class ? new AtomicLong(round) : (Object) round);
    }

    /** A release from before that method keeps its vote as it is. */
    static void updateElectionVote(QuorumPeer peer, long epoch) {
        if (UPDATE_ELECTION_VOTE != null) {
            call(UPDATE_ELECTION_VOTE, peer, epoch);
        }
    }

    /** Null if this release has none. */
    static Field optionalField(Class<?> owner, String name) {
        try {
            return field(owner, name);
        } catch (NoSuchFieldException e) {
            return null;
        }
    }

    private static Field field(Class<?> owner, String name) throws NoSuchFieldException {
        Field field = owner.getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }

    /** Null if this release has none. */
    static Method method(Class<?> owner, String name) {
        for (Method method : owner.getDeclaredMethods()) {
            if (method.getName().equals(name)) {
                method.setAccessible(true);
                return method;
            }
        }
        return null;
    }

    static Object call(Method method, Object target, Object... arguments) {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw new Error(e.getCause());
        } catch (IllegalAccessException e) {
            throw new Error(e);
        }
    }
}
