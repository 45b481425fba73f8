package org.apache.zookeeper.server.quorum;

import org.apache.zookeeper.Version;

/**
 * Steps an unmodified FastLeaderElection by the commands on stdin, and answers each with one line.
 * It lives in ZooKeeper's package because the queues and the workers are package-private.
 *
 * A server hears of others only through messages, so one server is run at a time and needs no thread:
 * each poll of its queue reads the next command.
 *
 *   ensemble KEY=VALUE...                        lines of a zoo.cfg, and perhaps mode=tcp|rolling|reconfig
 *   boot ID ZXID EPOCH [CONFIG [PENDING]]        a new server, which begins to look
 *   resume ID CLOCK STATE LEADER ZXID ROUND EPOCH [CONFIG]
 *                                                a new server that has already decided
 *   deliver FROM STATE LEADER ZXID ROUND EPOCH [CONFIG]
 *   poll                                         with mode=tcp, the loop takes one from its queue
 *   timer [undelivered]                          the poll that it is waiting in comes back empty
 *   look ZXID EPOCH                              a decided server returns to LOOKING with this data
 *   refresh EPOCH [CONFIG]                       UPTODATE: processReconfig, and updateElectionVote
 *   pending CONFIG                               setLastSeenQuorumVerifier
 *   activate LEADER ZXID CONFIG [EPOCH]          processReconfig, and a new leader's updateElectionVote
 *   hand-over                                    a leader's session ends after that
 *   oracle file 0|1                              writes the oracle's file, whose path is the one argument
 *   oracle sync|tick FOLLOWERS ID                updateNeedOracle or overrideQuorumDecision, as a leader calls them
 */
public final class Driver {
    public static void main(String[] args) throws Exception {
        Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> {
            if (!(thrown instanceof Wire.Drained)) {
                System.err.println("fatal: " + (thrown.getCause() == null ? thrown : thrown.getCause()));
                Runtime.getRuntime().halt(1);
            }
        });
        Console console = new Console();
        Release.prepare();
        Oracle.keepIn(args[0]);
        console.answer(Version.getVersion());

        Ensemble ensemble = null;
        Server server = null;
        while (true) {
            Command command = console.read();
            try {
                if (command.is("ensemble")) {
                    ensemble = new Ensemble(command);
                    console.answer("ok");
                } else {
                    if (command.beginsLife()) {
                        server = new Server(command, ensemble, console);
                    }
                    server.obey(command);
                }
            } catch (Server.Ended next) {
                console.unread(next.command);
            } catch (Server.Threw e) {
                console.answer("threw " + e.getCause().toString().replaceAll("\\s+", " "));
                skipRestOfLife(console);
            }
        }
    }

    private static void skipRestOfLife(Console console) {
        Command command = console.read();
        for (; !command.endsLife(); command = console.read()) {
            console.answer("skipped");
        }
        console.unread(command);
    }
}
