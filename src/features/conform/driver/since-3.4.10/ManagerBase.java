package org.apache.zookeeper.server.quorum;

/** The constructor of 3.4.10 to 3.4.14. */
abstract class ManagerBase extends QuorumCnxManager {
    ManagerBase(QuorumPeer peer, long id) {
        super(id, peer.getView(), null, null, 0, false, 3, false);
    }
}
