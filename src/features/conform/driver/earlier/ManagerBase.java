package org.apache.zookeeper.server.quorum;

/** The constructor up to 3.4.9, and of 3.5.0 to 3.5.3. */
abstract class ManagerBase extends QuorumCnxManager {
    ManagerBase(QuorumPeer peer, long id) {
        super(peer);
    }
}
