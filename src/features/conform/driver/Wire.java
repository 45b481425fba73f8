package org.apache.zookeeper.server.quorum;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** A connection manager with no connections. Its listener is never started. */
final class Wire extends ManagerBase {
    /** Ends the endless loop of a worker, which catches no Error. */
    static final class Drained extends Error {
        Drained() {
            super(null, null, false, false);
        }
    }

    /** In place of sendqueue: WorkerSender takes what is there, and does not wait for more. */
    static final class SendQueue extends LinkedBlockingQueue<FastLeaderElection.ToSend> {
        @Override
        public FastLeaderElection.ToSend poll(long timeout, TimeUnit unit) {
            if (isEmpty()) {
                throw new Drained();
            }
            return poll();
        }
    }

    /** By recipient, since only the order on each link matters. */
    final Map<Long, List<ByteBuffer>> sent = new TreeMap<>();
    Message arriving;
    /** What haveDelivered says. If it is false, a timeout only reconnects. */
    boolean delivered = true;

    Wire(QuorumPeer peer, long id) {
        super(peer, id);
    }

    @Override
    public void toSend(Long sid, ByteBuffer message) {
        sent.computeIfAbsent(sid, to -> new ArrayList<>()).add(message);
    }

    @Override
    public Message pollRecvQueue(long timeout, TimeUnit unit) {
        Message message = arriving;
        if (message == null) {
            throw new Drained();
        }
        arriving = null;
        return message;
    }

    @Override
    boolean haveDelivered() {
        return delivered;
    }

    @Override
    public void connectAll() {}

    @Override
    public void halt() {}
}
