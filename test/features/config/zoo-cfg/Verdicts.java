import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.zookeeper.server.quorum.QuorumPeerConfig;
import org.apache.zookeeper.server.quorum.flexible.QuorumVerifier;

/** Prints what ZooKeeper's parser makes of 0.cfg, 1.cfg and so on: a line of JSON each, null for a refusal. */
public class Verdicts {
    public static void main(String[] args) {
        for (int index = 0; index < Integer.parseInt(args[0]); index++) {
            // The flag is static, so one file's value would leak into the next.
            QuorumPeerConfig.setStandaloneEnabled(true);
            QuorumPeerConfig config = new QuorumPeerConfig();
            try {
                config.parse(index + ".cfg");
            } catch (Exception refused) {
                System.out.println("null");
                continue;
            }
            QuorumVerifier verifier = config.getQuorumVerifier();
            List<Long> voters = new ArrayList<>(new TreeSet<>(verifier.getVotingMembers().keySet()));
            System.out.printf(
                "{\"voters\":%s,\"observers\":%s,\"standalone\":%s,\"quorums\":%s}%n",
                voters, new TreeSet<>(verifier.getObservingMembers().keySet()), !config.isDistributed(),
                quorums(verifier, voters));
        }
    }

    private static List<Set<Long>> quorums(QuorumVerifier verifier, List<Long> voters) {
        List<Set<Long>> quorums = new ArrayList<>();
        for (int mask = 0; mask < 1 << voters.size(); mask++) {
            Set<Long> set = new HashSet<>();
            for (int bit = 0; bit < voters.size(); bit++) {
                if ((mask >> bit & 1) == 1) set.add(voters.get(bit));
            }
            if (verifier.containsQuorum(set)) quorums.add(new TreeSet<>(set));
        }
        return quorums;
    }
}
