package org.apache.zookeeper.server.quorum;

import com.sun.jdi.Bootstrap;
import com.sun.jdi.connect.Connector;
import com.sun.jdi.connect.ListeningConnector;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.zookeeper.Version;

/**
 * The one process beside the servers. It is their debugger and their client, and it writes their first data.
 * When its stdin closes, for whatever reason, it ends every server and removes the temporary folder.
 *
 * Its first three answers are ZooKeeper's version, the debugger's port, and the folder.
 *
 *   attach NAME DEPTH      waits for the next server to call the debugger
 *   release NAME HOLD      lets a held thread go on
 *   expire NAME HOLD       makes a held poll come back empty
 *   hurry NAME             makes the time be up when the server's main thread next looks at the clock
 *   free NAME              holds nothing more
 *   seed DIR ZXID WRITE... writes a data folder
 *   connect NAME PORT [ID PASSWORD]
 *                          connects a client to that server, in a new session unless one is given
 *   create NAME ZXID       sends a write through that client, whose answer is an event
 *   read PORT              lists the writes that a client of that server sees
 *   session WORD...        a command of `Sessions`
 */
public final class Supervisor {
    private static final Map<String, Holds> SERVERS = new ConcurrentHashMap<>();
    private static ListeningConnector debugger;
    private static Map<String, Connector.Argument> address;
    private static Path folder;

    public static void main(String[] args) throws Exception {
        debugger = Bootstrap.virtualMachineManager().listeningConnectors().stream()
                .filter(connector -> connector.name().equals("com.sun.jdi.SocketListen"))
                .findFirst()
                .orElseThrow();
        address = debugger.defaultArguments();
        address.get("localAddress").setValue("127.0.0.1");
        String listening = debugger.startListening(address);
        Lines.answer(Version.getVersion());
        Lines.answer(listening.substring(listening.lastIndexOf(':') + 1));
        folder = Files.createTempDirectory(Path.of(args[0]), "flecheck-live-");
        Runtime.getRuntime().addShutdownHook(new Thread(Supervisor::cleanUp));
        Lines.answer(folder);
        Lines.serve(Supervisor::obey, Supervisor::cleanUp);
    }

    private static Object obey(String[] words) throws Exception {
        switch (words[0]) {
            case "attach":
                boolean isFiner = words[2].equals("replicated");
                SERVERS.put(words[1], new Holds(words[1], debugger.accept(address), isFiner, Supervisor::cleanUp));
                break;
            case "release":
            case "expire":
                SERVERS.get(words[1]).release(words[2], words[0].equals("expire"));
                break;
            case "hurry":
                SERVERS.get(words[1]).hurry();
                break;
            case "free":
                SERVERS.get(words[1]).free();
                break;
            case "seed":
                return Seeds.obey(words);
            case "connect":
                Clients.connect(words[1], words[2], Arrays.copyOfRange(words, 3, words.length));
                break;
            case "create":
                Clients.create(words[1], Long.parseLong(words[2]));
                break;
            case "session":
                Sessions.obey(Arrays.copyOfRange(words, 1, words.length));
                break;
            case "read":
                return Clients.read(words[1]);
            default:
                throw new IllegalArgumentException(words[0]);
        }
        return "ok";
    }

    /** The servers go first, or one might write to the folder again. */
    private static void cleanUp() {
        SERVERS.values().forEach(Holds::endServer);
        try (Stream<Path> paths = Files.walk(folder)) {
            paths.sorted(Comparator.reverseOrder()).forEach(path -> path.toFile().delete());
        } catch (IOException e) {
            e.printStackTrace();
        }
    }
}
