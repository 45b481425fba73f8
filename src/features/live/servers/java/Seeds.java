package org.apache.zookeeper.server.quorum;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.concurrent.ConcurrentHashMap;
import java.util.zip.Adler32;
import org.apache.jute.BinaryOutputArchive;
import org.apache.zookeeper.Version;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.server.DataTree;
import org.apache.zookeeper.server.persistence.FileHeader;
import org.apache.zookeeper.server.persistence.FileTxnLog;
import org.apache.zookeeper.server.persistence.FileTxnSnapLog;
import org.apache.zookeeper.server.persistence.Util;
import org.apache.zookeeper.txn.CreateTxn;
import org.apache.zookeeper.txn.TxnHeader;

/**
 * Writes the data that a server begins with: an empty snapshot, and a log with one create for each zxid.
 *
 * For a build that is not the supervisor's it is a program of its own. Its first answer is then ZooKeeper's version,
 * and its one command is the supervisor's `seed`.
 */
public final class Seeds {
    private static final int LOG_FORMAT = 2;

    public static void main(String[] args) {
        Lines.answer(Version.getVersion());
        Lines.serve(Seeds::obey, () -> {});
    }

    static Object obey(String[] words) throws Exception {
        long[] writes = Arrays.stream(words).skip(3).mapToLong(Long::parseLong).toArray();
        write(new File(words[1]), Long.parseLong(words[2]), writes);
        return "ok";
    }

    /** A last zxid that is no write's, such as counter 0 of an epoch, is that of a second snapshot. */
    private static void write(File dataDir, long lastZxid, long[] writes) throws Exception {
        FileTxnSnapLog files = new FileTxnSnapLog(dataDir, dataDir);
        DataTree tree = new DataTree();
        save(files, tree);
        if (writes.length > 0) {
            File log = new File(dataDir, "version-2/log." + Long.toHexString(writes[0]));
            try (OutputStream out = new FileOutputStream(log)) {
                writeLog(BinaryOutputArchive.getArchive(out), writes, tree);
            }
        }
        if (lastZxid != tree.lastProcessedZxid) {
            tree.lastProcessedZxid = lastZxid;
            save(files, tree);
        }
        files.close();
    }

    /** `FileTxnLog.append` takes other arguments in each release, while the file's format has stayed the same. */
    private static void writeLog(BinaryOutputArchive log, long[] writes, DataTree tree) throws IOException {
        new FileHeader(FileTxnLog.TXNLOG_MAGIC, LOG_FORMAT, 0).serialize(log, "header");
        for (int at = 0; at < writes.length; at++) {
            TxnHeader header = new TxnHeader(1, at + 1, writes[at], 0, ZooDefs.OpCode.create);
            CreateTxn create =
                    new CreateTxn(Clients.pathOf(writes[at]), new byte[0], ZooDefs.Ids.OPEN_ACL_UNSAFE, false, at + 1);
            ByteArrayOutputStream entry = new ByteArrayOutputStream();
            header.serialize(BinaryOutputArchive.getArchive(entry), "header");
            create.serialize(BinaryOutputArchive.getArchive(entry), "txn");
            Adler32 checksum = new Adler32();
            checksum.update(entry.toByteArray());
            log.writeLong(checksum.getValue(), "checksum");
            Util.writeTxnBytes(log, entry.toByteArray());
            tree.processTxn(header, create);
        }
    }

    /** Later releases have a third argument, for whether to fsync. */
    private static void save(FileTxnSnapLog files, DataTree tree) throws Exception {
        Method save = Arrays.stream(FileTxnSnapLog.class.getMethods())
                .filter(method -> method.getName().equals("save"))
                .findFirst()
                .orElseThrow();
        Object[] arguments = {tree, new ConcurrentHashMap<Long, Integer>(), false};
        save.invoke(files, Arrays.copyOf(arguments, save.getParameterCount()));
    }
}
