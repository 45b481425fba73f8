package org.apache.zookeeper.server.quorum;

import java.util.Properties;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** A configuration as one word. Commands have "KEY=VALUE;...", and answers "VERSION/VOTERS/OBSERVERS". */
final class Membership {
    /** Stands for no configuration, and in a message for one that has no version. */
    static final String NONE = "-";

    static Properties settings(String word) {
        return settings(word.split(";"));
    }

    static Properties settings(String[] lines) {
        Properties settings = new Properties();
        for (String line : lines) {
            String[] setting = line.split("=", 2);
            settings.setProperty(setting[0], setting[1]);
        }
        return settings;
    }

    static String text(Properties settings) {
        return settings.entrySet().stream().map(Object::toString).collect(Collectors.joining("\n"));
    }

    /** Of the text that a QuorumVerifier gives of itself. */
    static String summary(String text) {
        Properties settings = settings(text.split("\n"));
        TreeSet<Long> voters = new TreeSet<>();
        TreeSet<Long> observers = new TreeSet<>();
        for (String key : settings.stringPropertyNames()) {
            if (key.startsWith("server.")) {
                long id = Long.parseLong(key.substring("server.".length()));
                (settings.getProperty(key).contains(":observer") ? observers : voters).add(id);
            }
        }
        return version(text) + "/" + list(voters) + "/" + list(observers);
    }

    static long version(String text) {
        return Long.parseLong(settings(text.split("\n")).getProperty("version", "0"), 16);
    }

    private static String list(TreeSet<Long> ids) {
        return ids.stream().map(Object::toString).collect(Collectors.joining("+"));
    }
}
