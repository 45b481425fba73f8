package org.apache.zookeeper.server.quorum;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Properties;
import org.apache.zookeeper.server.quorum.QuorumPeer.ServerState;

/** The configuration that the servers share, and the bytes that they exchange. */
final class Ensemble {
    /** Every release from 3.4.0 begins a message with state, leader, zxid, round and peerEpoch. */
    private static final int VOTE_BYTES = Integer.BYTES + 4 * Long.BYTES;

    final Properties config = new Properties();
    /** What the class itself sends after the vote: its format version and the configuration. */
    private byte[] trailer;

    Ensemble(Command command) {
        for (int at = 1; at < command.words.length; at++) {
            String[] setting = command.words[at].split("=", 2);
            config.setProperty(setting[0], setting[1]);
        }
    }

    /** The message of a deliver command. Some server of this ensemble must have sent one before. */
    ByteBuffer encode(Command command) {
        ByteBuffer message = ByteBuffer.allocate(VOTE_BYTES + trailer.length);
        message.putInt(command.state(2).ordinal());
        for (int at = 3; at <= 6; at++) {
            message.putLong(command.number(at));
        }
        return message.put(trailer);
    }

    /** "STATE LEADER ZXID ROUND EPOCH". */
    String decode(ByteBuffer sent) {
        byte[] bytes = sent.array();
        byte[] rest = Arrays.copyOfRange(bytes, VOTE_BYTES, bytes.length);
        if (trailer == null) {
            trailer = rest;
        } else if (!Arrays.equals(trailer, rest)) {
            // Receivers would be handed the wrong bytes, and could seem to conform.
            throw new Error("its messages differ in more than the five fields of a vote");
        }
        ByteBuffer vote = ByteBuffer.wrap(bytes);
        return ServerState.values()[vote.getInt()] + " " + vote.getLong() + " " + vote.getLong()
            + " " + vote.getLong() + " " + vote.getLong();
    }
}
