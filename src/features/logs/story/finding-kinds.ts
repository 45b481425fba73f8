export type FindingKind = keyof typeof KINDS;
export type Remedy = { readonly advice: string; readonly issue?: number };

/** What to do about each, and the issue under which ZooKeeper knows it. Causes come before their effects. */
export const KINDS = {
  'cannot-bind': {
    advice:
      'Stop whatever holds the port, or correct the address, which must be one of this machine, and restart the server. Behind NAT or a proxy, set quorumListenOnAllIPs=true.',
  },
  'epoch-behind-zxid': {
    advice:
      'It most likely stopped during a sync, between writing a snapshot and writing currentEpoch. If the others have a leader, move its version-2 folders aside, keep myid, and start it: it takes its data from the leader.',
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
  'connection-failed': { advice: 'The exception under that line gives the cause.' },
  'configs-differ': {
    advice: 'Give every server the same server.N lines and limits, and restart them one at a time.',
  },
} satisfies Record<string, Remedy>;
