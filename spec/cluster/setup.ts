import type { MembershipChange } from '../membership/change.js';
import type { GrantingPolicy } from '../oracle/policy.js';
import { contextsWithGrants, grantMakesQuorum } from '../oracle/verifier.js';
import { isMix, type RunRules } from '../releases/mix.js';
import type { RuleSet, Rules } from '../releases/rule-set.js';
import { wireOf } from '../releases/wire-of.js';
import type { ReplicationContext } from '../replication/step.js';
import { quorumsOf } from '../server/configuration.js';
import { makeDisk } from '../server/disk.js';
import { type Ensemble, type ServerId, serverIds } from '../server/ensemble.js';
import { type Quorum, quorumOf } from '../server/quorum.js';
import { downServer, type View } from '../server/server.js';
import { highestZxid, type Zxid } from '../server/zxid.js';
import type { Wire } from '../wire/wire.js';

export const NETWORKS = ['any', 'fifo', 'tcp'] as const;
export type Network = (typeof NETWORKS)[number];
/** How far a run follows the servers. Each depth has all that the one before it has, in more detail. */
export const DEPTHS = ['elected', 'established', 'replicated'] as const;
export type Until = (typeof DEPTHS)[number];

export const FAULTS = ['crashes', 'giveUps', 'writes', 'wipes'] as const;
export type Fault = (typeof FAULTS)[number];
export type Budgets = Readonly<Record<Fault, number>>;
export const NO_FAULTS: Budgets = { crashes: 0, giveUps: 0, writes: 0, wipes: 0 };

/** What one server goes by. */
export interface Context extends ReplicationContext {
  readonly rules: Rules;
  readonly until: Until;
  rulesOf(view: View): Rules;
}

/** The facts of a run that no step changes. */
export interface Conditions {
  readonly ensemble: Ensemble;
  readonly network: Network;
  readonly until: Until;
  /** Servers that never start. */
  readonly down: readonly ServerId[];
  /** What was committed before the run. */
  readonly committed: Zxid;
  /** With one, `ensemble` is everyone who takes part, and each server goes by its own configuration. */
  readonly change?: MembershipChange;
  /** The operator restarts each server into the next rules of the run's `Mix`, in `order` if there is one. */
  readonly upgrade?: { readonly order?: readonly ServerId[] };
  /** On `tcp`: each server's own line of its configuration has 0.0.0.0 for a host. */
  readonly wildcardAddresses?: boolean;
  /** How the ensemble's oracle grants. Without one, it never does. */
  readonly oraclePolicy?: GrantingPolicy;
}

export interface Setup extends Conditions {
  /** Every server, in id order, which is also the order of every list of servers. */
  readonly ids: readonly ServerId[];
  /** The order in which the calm schedule serves the servers. It is that of `ids` unless a caller changes it. */
  readonly calmOrder: readonly ServerId[];
  /** That of `ensemble`. It is nobody's if there is a `change`. */
  readonly quorum: Quorum;
  readonly ruleSet: RunRules;
  /** That of every context. */
  readonly wire?: Wire;
  contextOf(view: View): Context;
}

export function makeSetup(conditions: Conditions, ruleSet: RunRules): Setup {
  const { ensemble, network, until, down, committed, change, upgrade, wildcardAddresses, oraclePolicy } =
    conditions;
  const ids = serverIds(ensemble);
  const quorum = quorumOf(ensemble);
  const wire = wireOf(ruleSet, ensemble, network === 'tcp');
  const rulesOf = (view: View): Rules => contextOf(view).rules;
  const contextOf = contextsUnder(ruleSet, ids, ({ rules }) => {
    const context: Context = { rules, rulesOf, quorum, until, change, down, wire };
    if (oraclePolicy && grantMakesQuorum(quorum)) return contextsWithGrants(context);
    return change ? contextsDuring(change, context) : () => context;
  });
  return {
    ensemble,
    network,
    until,
    down,
    committed,
    change,
    upgrade,
    wildcardAddresses,
    oraclePolicy,
    ids,
    calmOrder: ids,
    quorum,
    ruleSet,
    wire,
    contextOf,
  };
}

/** What a server goes by on `tcp`, where neither its rules nor its members ever change. */
export function contextOfId({ contextOf }: Setup, id: ServerId): Context {
  return contextOf(downServer(id, makeDisk(0n)).view);
}

/** In a mix, each server goes by its own rules, or by the next ones once it has been upgraded. */
function contextsUnder(
  rules: RunRules,
  ids: readonly ServerId[],
  contextsOf: (ruleSet: RuleSet) => Setup['contextOf'],
): Setup['contextOf'] {
  if (!isMix(rules)) return contextsOf(rules);
  const { servers, next } = rules;
  if (servers.length !== ids.length) throw new Error(`${rules.name} is not for ${ids.length} servers`);
  const first = servers.map(contextsOf);
  const upgraded = next && contextsOf(next);
  return (view) => (upgraded && view.disk.upgraded ? upgraded : first[ids.indexOf(view.id)])(view);
}

/** Each server goes by the members on its own disk, which are nearly always those before or after the change. */
function contextsDuring({ from, to }: MembershipChange, base: Context): Setup['contextOf'] {
  const contextWith = (active: Ensemble, pending?: Ensemble): Context => ({
    ...base,
    ...quorumsOf(active, pending),
  });
  const [before, during, after] = [contextWith(from), contextWith(from, to), contextWith(to)];
  return ({ disk: { config, pending } }) => {
    if (!config) return base;
    if (config.ensemble === from && !pending) return before;
    if (config.ensemble === from && pending?.ensemble === to) return during;
    if (config.ensemble === to && !pending) return after;
    return contextWith(config.ensemble, pending?.ensemble);
  };
}

/** The highest zxid that a quorum has reached: the most that can have been committed. */
export function highestQuorumZxid(quorum: Quorum, zxidOf: (id: ServerId) => Zxid): Zxid {
  const reached = quorum.voters
    .map(zxidOf)
    .filter((zxid) => quorum.contains(quorum.voters.filter((id) => zxidOf(id) >= zxid)));
  return highestZxid([0n, ...reached]);
}
