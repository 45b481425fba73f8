package org.apache.zookeeper.server.quorum;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.apache.zookeeper.server.quorum.FastLeaderElection.Notification;
import org.apache.zookeeper.server.quorum.QuorumPeer.ServerState;

/** One server from boot to crash: the real election, and what QuorumPeer.run does around it. */
final class Server {
    /** Unwinds lookForLeader when the next command is for another server. */
    static final class Ended extends Error {
        final transient Command command;

        Ended(Command command) {
            super(null, null, false, false);
            this.command = command;
        }
    }

    /** The election threw. That is an answer, and no fault of the driver. */
    static final class Threw extends Exception {
        Threw(Exception cause) {
            super(cause);
        }
    }

    private final long id;
    private final Ensemble ensemble;
    private final Console console;
    private final Peer peer;
    /** These four are made anew when the members change. */
    private Wire wire;
    private FastLeaderElection election;
    private Runnable receiver;
    private Runnable sender;
    /** Where lookForLeader first polled. Any other poll is the finalize wait, whose length may be the same. */
    private StackTraceElement mainPoll;

    Server(Command birth, Ensemble ensemble, Console console) throws Exception {
        id = birth.number(1);
        this.ensemble = ensemble;
        this.console = console;
        int configAt = birth.is("boot") ? 4 : 8;
        peer = new Peer(id, birth.has(configAt) ? birth.config(configAt) : ensemble.config, this::newElection);
        if (birth.has(configAt + 1)) {
            Reconfig.setPending(peer, birth.config(configAt + 1));
        }
        peer.electionAlg = newElection();
        Oracle.peer = peer;
    }

    private Election newElection() {
        try {
            wire = new Wire(peer, id);
            election = new FastLeaderElection(peer, wire);
            Release.endWorkerThreads();
            receiver = Release.worker(election, "wr");
            sender = Release.worker(election, "ws");
        } catch (InterruptedException | ReflectiveOperationException e) {
            throw new Error(e);
        }
        election.sendqueue = new Wire.SendQueue();
        election.recvqueue = new ReceiveQueue();
        return election;
    }

    /** Answers once, and once more for each command that lookForLeader takes meanwhile. */
    void obey(Command command) throws Threw, ReflectiveOperationException {
        try {
            if (command.is("boot")) {
                peer.setCurrentVote(new Vote(id, command.number(2), command.number(3)));
                look(command.number(2), command.number(3));
            } else if (command.is("resume")) {
                resume(command);
            } else if (command.is("look")) {
                look(command.number(1), command.number(2));
            } else if (command.is("refresh")) {
                if (!command.has(2) || !Reconfig.activate(peer, command.config(2), null, null)) {
                    Release.updateElectionVote(peer, command.number(1));
                }
            } else if (command.is("pending")) {
                Reconfig.setPending(peer, command.config(1));
            } else if (command.is("activate")) {
                activate(command);
            } else if (command.is("hand-over")) {
                Reconfig.updateServerState(peer);
            } else if (command.is("deliver")) {
                receive(command);
            }
            report(false);
        } catch (InterruptedException | RuntimeException e) {
            throw new Threw(e);
        }
    }

    private void look(long zxid, long epoch) throws InterruptedException, IllegalAccessException {
        peer.lastZxid = zxid;
        peer.epoch = epoch;
        // An election that is shut down in its finalize wait decides for server -1, and that session fails at once.
        do {
            peer.setPeerState(ServerState.LOOKING);
            if (Reconfig.isShuttingDown(peer)) {
                Reconfig.restartElection(peer);
            }
            peer.setCurrentVote(election.lookForLeader());
        } while (Reconfig.isShuttingDown(peer));
    }

    private void activate(Command command) {
        boolean isMajor = Reconfig.activate(peer, command.config(3), command.number(1), command.number(2));
        if (isMajor && peer.getPeerState() != ServerState.LEADING) {
            Reconfig.updateServerState(peer);
        }
        if (command.has(4)) {
            Release.updateElectionVote(peer, command.number(4));
        }
    }

    private void resume(Command command) throws ReflectiveOperationException {
        // Only a message of its own shows the ensemble how this release ends its messages.
        Release.sendNotifications(election);
        drain(sender);
        ensemble.decode(wire.sent.values().iterator().next().get(0));
        wire.sent.clear();

        Release.setClock(election, command.number(2));
        peer.setPeerState(command.state(3));
        peer.setCurrentVote(new Vote(command.number(4), command.number(5), command.number(6), command.number(7)));
    }

    private void receive(Command command) {
        wire.arriving = new QuorumCnxManager.Message(ensemble.encode(command), command.number(1));
        drain(receiver);
    }

    private static void drain(Runnable worker) {
        try {
            worker.run();
        } catch (Wire.Drained done) {
            // It has handled all that there was.
        }
    }

    /** "STATE|CLOCK|WAITING|PROPOSAL|CURRENT VOTE|TO MESSAGE,...[|QUEUED[|CONFIG|PENDING]]". */
    private void report(boolean waiting) {
        drain(sender);
        ServerState state = peer.getPeerState();
        StringBuilder line = new StringBuilder().append(state).append('|').append(election.getLogicalClock());
        line.append('|').append(waiting).append('|');
        if (state == ServerState.LOOKING) {
            Vote proposal = election.getVote();
            line.append(proposal.getId()).append(' ').append(proposal.getZxid());
            line.append(' ').append(proposal.getPeerEpoch());
        }
        Vote vote = peer.getCurrentVote();
        line.append('|').append(vote.getId()).append(' ').append(vote.getZxid());
        line.append(' ').append(vote.getElectionEpoch()).append(' ').append(vote.getPeerEpoch()).append('|');
        wire.sent.forEach((to, messages) -> {
            for (ByteBuffer message : messages) {
                line.append(to).append(' ').append(ensemble.decode(message)).append(',');
            }
        });
        wire.sent.clear();
        if (ensemble.isTcp || ensemble.isReconfig) {
            line.append('|').append(election.recvqueue.size());
        }
        if (ensemble.isReconfig) {
            line.append('|').append(Reconfig.describe(peer));
        }
        console.answer(line);
    }

    /** In place of recvqueue. A step ends where the loop would block, and the next command begins another. */
    private final class ReceiveQueue extends LinkedBlockingQueue<Notification> {
        @Override
        public Notification poll(long timeout, TimeUnit unit) {
            if (!isEmpty() && !ensemble.isTcp) {
                return poll();
            }
            boolean waiting = isFinalizeWait();
            while (isEmpty() || ensemble.isTcp) {
                report(waiting);
                Command command = console.read();
                if (command.endsLife()) {
                    throw new Ended(command);
                } else if (command.is("timer")) {
                    wire.delivered = !command.has(1);
                    return null;
                } else if (command.is("poll")) {
                    return poll();
                } else if (command.is("deliver")) {
                    receive(command);
                    if (Reconfig.isShuttingDown(peer)) {
                        return null;
                    }
                }
            }
            return poll();
        }

        private boolean isFinalizeWait() {
            StackTraceElement caller = Arrays.stream(new Throwable().getStackTrace())
                .filter(frame -> !frame.getClassName().equals(getClass().getName()))
                .findFirst()
                .get();
            if (caller.getLineNumber() < 0) {
                throw new Error("FastLeaderElection was compiled without line numbers");
            }
            if (mainPoll == null) {
                mainPoll = caller;
            }
            return !caller.equals(mainPoll);
        }
    }
}
