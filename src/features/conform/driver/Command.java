package org.apache.zookeeper.server.quorum;

import java.util.Properties;
import org.apache.zookeeper.server.quorum.QuorumPeer.ServerState;

/** One line of input. Driver lists the commands. */
final class Command {
    final String[] words;

    Command(String line) {
        words = line.split(" ");
    }

    boolean is(String name) {
        return words[0].equals(name);
    }

    boolean beginsLife() {
        return is("boot") || is("resume");
    }

    /** The server that was running is dropped, wherever it is. */
    boolean endsLife() {
        return beginsLife() || is("ensemble");
    }

    boolean has(int at) {
        return at < words.length;
    }

    Properties config(int at) {
        return Membership.settings(words[at]);
    }

    long number(int at) {
        return Long.parseLong(words[at]);
    }

    ServerState state(int at) {
        return ServerState.valueOf(words[at]);
    }
}
