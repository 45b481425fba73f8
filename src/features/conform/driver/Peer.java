package org.apache.zookeeper.server.quorum;

import java.util.Properties;
import java.util.function.Supplier;

/** A QuorumPeer that is never started, with the two values that the election reads from disk. */
final class Peer extends QuorumPeer {
    long lastZxid;
    long epoch;
    private final Supplier<Election> elections;

    Peer(long id, Properties config, Supplier<Election> elections) throws Exception {
        this.elections = elections;
        setMyid(id);
        setElectionType(Release.FAST_LEADER_ELECTION);
        Release.configure(this, config);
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

    /** New members mean a new election, which must open no port either. */
    @Override
    protected Election createElectionAlgorithm(int type) {
        return elections.get();
    }
}
