package org.apache.zookeeper.server.quorum;

import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.zookeeper.server.DataNode;
import org.apache.zookeeper.server.DataTree;
import org.apache.zookeeper.server.ZooKeeperServer;

/**
 * A server's fields as JSON. No lock is taken, since a held thread may have it. So an answer can be torn, and
 * flecheck asks until two things agree or its time is up.
 */
final class PeerState {
    static String of(QuorumPeer peer) throws ReflectiveOperationException {
        Object election = get(peer, "electionAlg");
        Vote vote = (Vote) get(peer, "currentVote");
        Leader leader = peer.leader;
        ZooKeeperServer server = (ZooKeeperServer) get(get(peer, "cnxnFactory"), "zkServer");
        return object(
                "state", text(get(peer, "state")),
                "round", get(election, "logicalclock"),
                "proposal", candidate(get(election, "proposedLeader"), get(election, "proposedZxid"), get(election, "proposedEpoch")),
                "vote", candidate(vote.getId(), vote.getZxid(), vote.getPeerEpoch()),
                "lastZxid", text(get(get(get(peer, "zkDb"), "dataTree"), "lastProcessedZxid")),
                "appliedZxids", texts(Clients.zxidsOf(childrenOfRoot(peer))),
                "committedLogZxids", zxidsOf(get(get(peer, "zkDb"), "committedLog")),
                "received", managerOf(peer).recvQueue.size(),
                "queued", ((Collection<?>) get(election, "recvqueue")).size(),
                "serving", server != null && server.isRunning(),
                "draining", isDraining(peer),
                "pausing", leader != null && leader.isShutdown && isAsleep(peer),
                "needOracle", needsOracle(peer.getQuorumVerifier()),
                "ticks", get(peer, "tick"),
                "awaitsPing", awaitsPing(peer),
                "leader", leader == null ? null : handshakeOf(leader, server));
    }

    static QuorumCnxManager managerOf(QuorumPeer peer) throws ReflectiveOperationException {
        return (QuorumCnxManager) get(get(peer, "electionAlg"), "manager");
    }

    private static Object needsOracle(Object verifier) throws ReflectiveOperationException {
        return verifier.getClass().getSimpleName().equals("QuorumOracleMaj") ? get(verifier, "needOracle") : true;
    }

    private static boolean awaitsPing(Thread peer) {
        return peer.getState() == Thread.State.TIMED_WAITING
                && Arrays.stream(peer.getStackTrace())
                        .dropWhile(frame -> frame.getClassName().equals("java.lang.Object"))
                        .limit(1)
                        .anyMatch(frame -> frame.getMethodName().equals("lead"));
    }

    /** Whether a shutdown waits for the logging thread. */
    private static boolean isDraining(Thread peer) {
        return peer.getState() == Thread.State.WAITING
                && Arrays.stream(peer.getStackTrace()).anyMatch(frame -> frame.getClassName().endsWith(".SyncRequestProcessor"));
    }

    private static boolean isAsleep(Thread peer) {
        return Arrays.stream(peer.getStackTrace()).anyMatch(frame -> frame.getMethodName().equals("sleep"));
    }

    private static String handshakeOf(Leader leader, ZooKeeperServer server) throws ReflectiveOperationException {
        String phase = "new-leader-acks";
        // Once there is a quorum, acknowledgements are no longer noted.
        String counted = (boolean) get(leader, "quorumFormed") ? null : acksOf(get(leader, "newLeaderProposal"));
        if ((boolean) get(leader, "waitingForNewEpoch")) {
            phase = "epoch-reports";
            counted = ids(get(leader, "connectingFollowers"));
        } else if (!(boolean) get(leader, "electionFinished")) {
            phase = "epoch-acks";
            counted = ids(get(leader, "electingFollowers"));
        } else if (server != null) {
            phase = "established";
        }
        StringJoiner outstanding = new StringJoiner(",", "[", "]");
        for (Map.Entry<Long, ?> entry : new TreeMap<>(leader.outstandingProposals).entrySet()) {
            // Before 3.5, NEWLEADER is listed here too, at counter 0.
            if (entry.getKey().intValue() != 0) {
                outstanding.add(object("zxid", text(entry.getKey()), "acks", acksOf(entry.getValue())));
            }
        }
        return object("phase", text(phase), "epoch", get(leader, "epoch"), "counted", counted, "outstanding", outstanding,
                "forwarding", elementsOf(get(leader, "forwardingFollowers")).length,
                "toBeAppliedZxids", zxidsOf(get(leader, "toBeApplied")));
    }

    private static List<String> childrenOfRoot(QuorumPeer peer) throws ReflectiveOperationException {
        DataNode root = ((DataTree) get(get(peer, "zkDb"), "dataTree")).getNode("/");
        // A tree has no root while a snapshot is being read into it.
        Object[] names = root == null ? new Object[0] : elementsOf(root.getChildren());
        return Arrays.stream(names).map(String::valueOf).collect(Collectors.toList());
    }

    private static String zxidsOf(Object proposals) throws ReflectiveOperationException {
        LongStream.Builder zxids = LongStream.builder();
        for (Object proposal : elementsOf(proposals)) {
            if (proposal != null) {
                zxids.add((long) get(get(get(proposal, "request"), "hdr"), "zxid"));
            }
        }
        return texts(zxids.build());
    }

    private static String texts(LongStream zxids) {
        return zxids.mapToObj(PeerState::text).collect(Collectors.joining(",", "[", "]"));
    }

    private static String acksOf(Object proposal) throws ReflectiveOperationException {
        if (proposal.getClass().getSuperclass() == Object.class) {
            return ids(get(proposal, "ackSet"));
        }
        Object[] pairs = ((List<?>) get(proposal, "qvAcksetPairs")).toArray();
        return pairs.length == 0 || pairs[0] == null ? "[]" : ids(get(pairs[0], "ackset"));
    }

    private static String ids(Object set) {
        return Arrays.toString(elementsOf(set));
    }

    private static Object[] elementsOf(Object collection) {
        while (true) {
            try {
                return collection == null ? new Object[0] : ((Collection<?>) collection).toArray();
            } catch (RuntimeException changed) {
                Thread.yield();
            }
        }
    }

    private static String candidate(Object leader, Object zxid, Object peerEpoch) {
        return object("leader", leader, "zxid", text(zxid), "peerEpoch", peerEpoch);
    }

    private static String object(Object... pairs) {
        StringJoiner json = new StringJoiner(",", "{", "}");
        for (int at = 0; at < pairs.length; at += 2) {
            json.add(text(pairs[at]) + ":" + pairs[at + 1]);
        }
        return json.toString();
    }

    private static String text(Object value) {
        return "\"" + value + "\"";
    }

    static Object get(Object owner, String name) throws ReflectiveOperationException {
        for (Class<?> type = owner.getClass(); type != null; type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (field.getName().equals(name)) {
                    field.setAccessible(true);
                    return field.get(owner);
                }
            }
        }
        throw new NoSuchFieldException(owner.getClass().getSimpleName() + "." + name);
    }
}
