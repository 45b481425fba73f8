export type FindingKind = keyof typeof KINDS;
export type Remedy = { readonly advice: string; readonly issue?: number };

const REFILL =
  'If the others have a leader, move its version-2 folders aside, keep myid, and start it: it takes its data from the leader.';

/** What to do about each, and the issue under which ZooKeeper knows it. Causes come before their effects. */
export const KINDS = {
  'disk-full': {
    advice:
      'Free space under dataDir and dataLogDir with zkCleanup.sh, or grow the volume, and restart the server. Do not delete its newest snapshot or logs. Set autopurge.purgeInterval, so that old ones are removed.',
  },
  'corrupt-txn-log': {
    advice: `A full disk or a crash can leave such a log. One of 0 bytes holds no write, and can be removed. Otherwise keep a copy of the data. ${REFILL}`,
  },
  'corrupt-snapshot': {
    advice: `A server falls back on an older snapshot, if it has one and the logs since. Look for a full or failing disk. ${REFILL}`,
  },
  'missing-snapshot': {
    advice: `After an upgrade from 3.4, which may never have written a snapshot, start it once with snapshot.trust.empty=true (3.5.6 and later). Otherwise its snapshots were lost, or dataDir is wrong. ${REFILL}`,
    issue: 3056,
  },
  'cannot-boot': { advice: 'Mend what that error names, and start the server again.' },
  'fatal-error': { advice: 'Mend what that error names, and restart the server.' },
  'cannot-join': {
    advice:
      'Mend what that error names. If it is "Unreasonable length", the data has an entry larger than the jute.maxbuffer of this server: give every server the same, large enough.',
  },
  'cannot-bind': {
    advice:
      'Stop whatever holds the port, or correct the address, which must be one of this machine, and restart the server. Behind NAT or a proxy, set quorumListenOnAllIPs=true.',
  },
  'listener-stopped': {
    advice:
      'No server can call it until it is restarted, so it may fail to join the next election. The errors before that line say why. If there are none and sslQuorum is on, look for a missing jar, such as those of Netty.',
  },
  'epoch-behind-zxid': {
    advice: `It most likely stopped during a sync, between writing a snapshot and writing currentEpoch. ${REFILL}`,
    issue: 2354,
  },
  standalone: {
    advice:
      'Its config lists one server or none, so it holds no election, and what clients write to it reaches no other server. If it belongs to an ensemble, give it all the server.N lines and restart it.',
  },
  'unknown-id': {
    advice:
      'Compare the myid files with the server.N lines. Every server needs the same list, with itself in it.',
  },
  'duplicate-id': {
    advice:
      'Give each machine its own myid. If the ids are right, a server.N line leads back to this machine: look for 0.0.0.0, or a name that resolves to the wrong host.',
  },
  'wildcard-address': {
    advice:
      "0.0.0.0 belongs only in a server's own line. So this is most likely the config of the server that it dials, run with the wrong myid. Compare myid with the server.N lines. Some releases also pass their own 0.0.0.0 on to the others, so prefer real names with quorumListenOnAllIPs=true.",
  },
  'tls-failed': {
    advice:
      "Check ssl.quorum.keyStore and ssl.quorum.trustStore on both servers: each must be readable with its password, and trust the other's certificate, which must be in date and name its host. Every server needs the same sslQuorum.",
  },
  'sasl-failed': {
    advice:
      "The user and password of each server's QuorumLearner section in its JAAS file must be in the QuorumServer section of the others. With Kerberos, check the keytab, the principal and the clocks. Every server needs the same quorum.auth settings.",
  },
  'closed-at-once': {
    advice:
      'A sidecar proxy, as in a service mesh, does this when it cannot reach the server behind it. Set quorumListenOnAllIPs=true, or keep the quorum and election ports out of the mesh. With no proxy, look in the log of the other server, which may differ in sslQuorum or in its quorum.auth settings.',
  },
  'dead-link': {
    advice:
      'Both are running. Look for a firewall between their election ports, or a NAT that has forgotten an idle connection. Restarting either server opens a new one, and tcpKeepAlive=true (3.4.11, 3.5.4 and later) lets a server notice a dead one.',
  },
  'jvm-pause': {
    advice:
      'Look for long garbage collections, swapping, a CPU limit or a paused virtual machine. Raising syncLimit lets the ensemble sit out longer pauses.',
  },
  'slow-fsync': {
    advice:
      'Its disk is slow. Give dataLogDir a fast device of its own, or raise syncLimit until syncLimit × tickTime covers the longest fsync.',
  },
  'leader-silent': {
    advice:
      "The leader stalled, or its host or the link to it went down: a process that crashes closes its connections at once. Look in the leader's log for a pause, and set jvm.pause.monitor=true to have pauses logged.",
  },
  'epoch-refused': {
    advice:
      "It will refuse until the leader's epoch reaches its own, and each election raises that by one. First make sure that the others have not lost their data, then restart the leader.",
    issue: 4040,
  },
  'zxid-rollover': {
    advice:
      'The leader steps down on purpose after 2^32 writes in one epoch, and the next epoch counts from 0. To choose the moment, restart the leader before the low 32 bits of its zxid run out.',
    issue: 1277,
  },
  'init-limit': {
    advice:
      'Raise initLimit on every server until initLimit × tickTime covers loading and sending a snapshot, and look for a slow disk or a long garbage collection.',
  },
  'leader-keeps-changing': {
    advice:
      'Unless the servers were being restarted on purpose, start with the most frequent reason. Each election below has the line that shows its own.',
  },
  'leader-not-followed': {
    advice:
      'Unless a quorum still follows it, it steps down within syncLimit, or initLimit if it is new. If it goes on leading, restart it. The logs of the others say why they left.',
  },
  'no-quorum': {
    advice:
      'Start the silent servers, or restore the network to their election ports. Their own logs say why they are silent.',
  },
  'unresolved-name': {
    advice:
      'Correct the name in its server.N line, or its DNS record. In Kubernetes, set publishNotReadyAddresses on the headless service. Releases before 3.4.7, and 3.5.0 to 3.5.3, may need a restart to look a name up again.',
    issue: 1506,
  },
  'never-called-back': {
    advice:
      "The higher id must open the connection, so look in its log: it may hang, or fail to reach this server's election port. From 3.5.0 to 3.5.7 and in 3.6.0, 0.0.0.0 in a server's own line causes this; restarting the higher id clears it.",
    issue: 2164,
  },
  'connection-refused': {
    advice:
      'Nothing listens at that address. Start that server, or look in its log for why it does not listen, and compare the ports in the server.N lines.',
  },
  'connection-timeout': {
    advice:
      'Packets to that address are lost: look for a host that is down, a firewall or an old IP address. Before 3.5.8 and in 3.6.0, one such address also delays the votes to every other server.',
    issue: 3756,
  },
  'connection-failed': {
    advice: 'The exception under that line gives the cause, unless it was cut from the log.',
  },
  'configs-differ': {
    advice: 'Give every server the same server.N lines and limits, and restart them one at a time.',
  },
  'client-ahead': {
    advice:
      "Either this server is stale, or the ensemble has lost data: compare its zxid with the leader's. A follower that trails for a moment is harmless. If the data was wiped or restored on purpose, restart the clients.",
  },
  'not-serving': {
    advice:
      'A server serves only while it leads a quorum or is in sync with a leader. The other findings, or more of its log at level INFO, say why it is not.',
  },
  'connection-limit': {
    advice:
      'Look for a client that leaks connections, or for many behind one address, as with NAT or a proxy. Otherwise raise that limit.',
  },
  'no-spare-voter': { advice: 'Restart no other server until this one is back.' },
} satisfies Record<string, Remedy>;
