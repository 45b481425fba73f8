package org.apache.zookeeper.server.quorum;

/** The constructor from 3.5.4 on. It refuses fewer than 3 threads, and starts none. */
abstract class ManagerBase extends QuorumCnxManager {
    ManagerBase(QuorumPeer peer, long id) {
        super(peer, id, peer.getView(), null, null, 0, false, 3, false);
    }
}
