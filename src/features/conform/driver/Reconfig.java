package org.apache.zookeeper.server.quorum;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Properties;

/** QuorumPeer's own methods for reconfiguration. They came with 3.5.0, so they are reached by reflection. */
final class Reconfig {
    private static final Field SHUTTING_DOWN = Release.optionalField(QuorumPeer.class, "shuttingDownLE");

    static void setPending(Peer peer, Properties config) {
        call(peer, "setLastSeenQuorumVerifier", verifier(peer, config), false);
    }

    /** True if the change ends a learner's session. With no leader named, it is that of an UPTODATE. */
    static boolean activate(Peer peer, Properties config, Long leader, Long zxid) {
        return (Boolean) call(peer, "processReconfig", verifier(peer, config), leader, zxid, true);
    }

    /** What QuorumPeer.run does when a session ends. */
    static void updateServerState(Peer peer) {
        call(peer, "updateServerState");
    }

    /** Whether the receiver has shut the election down, for a newer configuration. */
    static boolean isShuttingDown(Peer peer) {
        try {
            return SHUTTING_DOWN != null && SHUTTING_DOWN.getBoolean(peer);
        } catch (IllegalAccessException e) {
            throw new Error(e);
        }
    }

    /** As QuorumPeer.run does before it looks. */
    static void restartElection(Peer peer) throws IllegalAccessException {
        SHUTTING_DOWN.set(peer, false);
        peer.startLeaderElection();
    }

    /** "ACTIVE|PENDING". The last one seen is pending only if it is the newer. */
    static String describe(Peer peer) {
        String active = peer.getQuorumVerifier().toString();
        Object seen = call(peer, "getLastSeenQuorumVerifier");
        boolean isPending = seen != null && Membership.version(seen.toString()) > Membership.version(active);
        return Membership.summary(active) + "|" + (isPending ? Membership.summary(seen.toString()) : Membership.NONE);
    }

    private static Object verifier(Peer peer, Properties config) {
        return call(peer, "configFromString", Membership.text(config));
    }

    private static Object call(Peer peer, String name, Object... arguments) {
        Method method = Release.method(QuorumPeer.class, name);
        if (method == null) {
            throw new Error("it has no reconfig: QuorumPeer lacks " + name);
        }
        return Release.call(method, peer, arguments);
    }
}
