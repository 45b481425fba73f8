// Mirrors `QuorumOracleMaj`, the quorum verifier of a server that has an `oraclePath`.

import type { Disk } from '../server/disk.js';
import type { Quorum } from '../server/quorum.js';
import type { Leader } from '../server/roles.js';
import type { View } from '../server/server.js';

/** What a server needs to know of itself in order to ask its oracle. */
export interface OracleContext {
  readonly rules: { consultsOracle(): boolean };
  readonly quorum: Quorum;
  /** The run's oracle may grant, and the voters are few enough for a grant to make a quorum. */
  readonly mayBeGranted?: true;
  /** Present only while a grant makes `quorum` pass every set. This is then the quorum without the grant. */
  readonly majority?: Quorum;
}

/** An oracle is configured, and the server's release knows of oracles. */
export function heedsOracle({ rules, quorum }: OracleContext): boolean {
  return quorum.oracle && rules.consultsOracle();
}

/** `getNeedOracle`. */
export function needsOracle({ needOracle }: View): boolean {
  return needOracle !== false;
}

/** `askOracle`. */
export function isGranted({ disk }: View): boolean {
  return disk.granted === true;
}

/** With more voters, `containsQuorum` is that of a plain majority. */
export function grantMakesQuorum({ voters }: Pick<Quorum, 'voters'>): boolean {
  return voters.length <= 2;
}

/** `containsQuorum`: while a server needs its oracle and is granted, any set passes, even the empty one. */
export function contextsWithGrants<Context extends OracleContext>(base: Context): (view: View) => Context {
  const refused = { ...base, mayBeGranted: true };
  const quorum: Quorum = Object.freeze({ ...base.quorum, contains: () => true });
  const granted = { ...refused, quorum, majority: base.quorum };
  return (view) => (isGranted(view) && needsOracle(view) && heedsOracle(base) ? granted : refused);
}

/** The field is left out of a disk that has no grant, so that equal disks are equal values. */
export function diskWithGrant({ granted: _granted, ...disk }: Disk, granted: boolean | undefined): Disk {
  return granted ? { ...disk, granted } : disk;
}

export function withGrant<T extends View>(view: T, granted: boolean): T {
  return { ...view, disk: diskWithGrant(view.disk, granted) };
}

export function withNeedOracle<T extends View>(view: T, isNeeded: boolean): T {
  const { needOracle: _needOracle, ...rest } = view;
  return (isNeeded ? rest : { ...rest, needOracle: false }) as T;
}

/** What `updateNeedOracle` sets the flag to. */
export function isAlone({ session }: Leader, { voters }: Quorum): boolean {
  return voters.length === 2 && !session.forwarding?.length;
}

/** `overrideQuorumDecision`: at a tick that finds no quorum, the leader stays if this is true. */
export function overridesQuorum(leader: Leader, context: OracleContext): boolean {
  return isGranted(leader) && isAlone(leader, context.quorum) && heedsOracle(context);
}

/** `Leader.addForwardingFollower`. Only a leader of two voters ever reads its list again, so no other keeps it. */
export function withForwardingFollower(leader: Leader, follower: View['id'], { voters }: Quorum): Leader {
  const session = voters.length === 2 ? { ...leader.session, forwarding: [follower] } : leader.session;
  return withNeedOracle({ ...leader, session }, false);
}
