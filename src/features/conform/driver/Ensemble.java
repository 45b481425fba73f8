package org.apache.zookeeper.server.quorum;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Properties;
import org.apache.zookeeper.server.quorum.QuorumPeer.ServerState;

/** The configuration that the servers share, and the bytes that they exchange. */
final class Ensemble {
    /** Every release from 3.4.0 begins a message with state, leader, zxid, round and peerEpoch. */
    private static final int VOTE_BYTES = Integer.BYTES + 4 * Long.BYTES;
    /** From 3.5.0 a format version and a length follow, and then the configuration. */
    private static final int CONFIG_AT = 2 * Integer.BYTES;

    final Properties config;
    /** The receiver thread and the election loop take separate steps. */
    final boolean isTcp;
    /** Configurations have versions, and are reported. */
    final boolean isReconfig;
    /** Each server has a configuration of its own. */
    private final boolean isChanging;
    /** What the class itself sends after the vote: its format version and the configuration. */
    private byte[] trailer;

    Ensemble(Command command) {
        config = Membership.settings(Arrays.copyOfRange(command.words, 1, command.words.length));
        Object mode = config.remove("mode");
        isTcp = "tcp".equals(mode);
        isReconfig = "reconfig".equals(mode);
        isChanging = isReconfig || "rolling".equals(mode);
    }

    /** The message of a deliver command. Some server of this ensemble must have sent one before. */
    ByteBuffer encode(Command command) {
        byte[] rest = trailer;
        if (isChanging && trailer.length > CONFIG_AT) {
            String text = Membership.text(command.has(7) ? command.config(7) : config);
            byte[] carried = text.getBytes(StandardCharsets.UTF_8);
            rest = ByteBuffer.allocate(CONFIG_AT + carried.length)
                .put(trailer, 0, Integer.BYTES)
                .putInt(carried.length)
                .put(carried)
                .array();
        }
        ByteBuffer message = ByteBuffer.allocate(VOTE_BYTES + rest.length);
        message.putInt(command.state(2).ordinal());
        for (int at = 3; at <= 6; at++) {
            message.putLong(command.number(at));
        }
        return message.put(rest);
    }

    /** "STATE LEADER ZXID ROUND EPOCH", and the configuration if it has a version. */
    String decode(ByteBuffer sent) {
        byte[] bytes = sent.array();
        byte[] rest = Arrays.copyOfRange(bytes, VOTE_BYTES, bytes.length);
        if (trailer == null) {
            trailer = rest;
        } else if (!isChanging && !Arrays.equals(trailer, rest)) {
            // Receivers would be handed the wrong bytes, and could seem to conform.
            throw new Error("its messages differ in more than the five fields of a vote");
        }
        ByteBuffer vote = ByteBuffer.wrap(bytes);
        return ServerState.values()[vote.getInt()] + " " + vote.getLong() + " " + vote.getLong()
            + " " + vote.getLong() + " " + vote.getLong() + carried(rest);
    }

    private String carried(byte[] rest) {
        if (!isChanging || rest.length <= CONFIG_AT) {
            return "";
        }
        String text = new String(rest, CONFIG_AT, rest.length - CONFIG_AT, StandardCharsets.UTF_8);
        return Membership.version(text) == 0 ? "" : " " + Membership.summary(text);
    }
}
