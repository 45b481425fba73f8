package org.slf4j.impl;

import org.apache.zookeeper.server.quorum.ServerLog;
import org.slf4j.ILoggerFactory;

/** SLF4J 1 finds its binding by this class's name. */
public final class StaticLoggerBinder {
    public static StaticLoggerBinder getSingleton() {
        return new StaticLoggerBinder();
    }

    public ILoggerFactory getLoggerFactory() {
        return ServerLog::logger;
    }

    public String getLoggerFactoryClassStr() {
        return ServerLog.class.getName();
    }
}
