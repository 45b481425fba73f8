package org.apache.zookeeper.server.quorum;

/** A QuorumPeer that is never started, with the two values that the election reads from disk. */
final class Peer extends QuorumPeer {
    long lastZxid;
    long epoch;

    Peer(long id, Ensemble ensemble) throws Exception {
        setMyid(id);
        Release.configure(this, ensemble.config);
        setLearnerType(getView().get(id).type);
    }

    @Override
    public long getLastLoggedZxid() {
        return lastZxid;
    }

    @Override
    public long getCurrentEpoch() {
        return epoch;
    }
}
