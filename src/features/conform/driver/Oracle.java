package org.apache.zookeeper.server.quorum;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.apache.zookeeper.server.quorum.flexible.QuorumVerifier;

/** The file that the running server's QuorumOracleMaj reads, and the calls that a Leader makes to that class. */
final class Oracle {
    static Path file;
    /** The server that is being run. */
    static QuorumPeer peer;
    private static String contents;

    static void keepIn(String path) throws IOException {
        file = Path.of(path);
        file.toFile().deleteOnExit();
        write("0");
    }

    /** "ok" for the file, and otherwise "oracle|NEEDS ORACLE|IS A QUORUM ALONE|STAYS". */
    static String obey(Command command) throws IOException {
        if (command.words[1].equals("file")) {
            write(command.words[2]);
            return "ok";
        }
        // Of the forwarding followers, the class reads only how many there are.
        List<LearnerHandler> followers = Collections.nCopies((int) command.number(2), null);
        boolean isTick = command.words[1].equals("tick");
        boolean answer = ask(isTick ? "overrideQuorumDecision" : "updateNeedOracle", followers);
        boolean isQuorum = ask("containsQuorum", Set.of(command.number(3)));
        return "oracle|" + ask("getNeedOracle") + "|" + isQuorum + "|" + (isTick && answer);
    }

    private static void write(String text) throws IOException {
        if (!text.equals(contents)) {
            Files.writeString(file, text + "\n");
            contents = text;
        }
    }

    /** A release from before the oracle has none of these methods, and acts as if each said no. */
    private static boolean ask(String name, Object... arguments) {
        if (Release.method(QuorumVerifier.class, "askOracle") == null) {
            return false;
        }
        return (boolean) Release.call(Release.method(QuorumVerifier.class, name), peer.getQuorumVerifier(), arguments);
    }
}
