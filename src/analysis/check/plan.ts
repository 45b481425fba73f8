import type { Budgets, Conditions, Network } from '../../../spec/cluster/setup.js';
import { begin, type Start } from '../../../spec/cluster/start.js';
import { CONNECTION_FAULTS } from '../../../spec/connections/events.js';
import type { FaultAllowance } from '../../../spec/connections/faults.js';
import type { ServerId } from '../../../spec/election/ensemble.js';
import { includesQuorum, quorumOf } from '../../../spec/election/quorum.js';
import type { View } from '../../../spec/election/server.js';
import { QUORUM_CAN_BOOT } from '../../../spec/properties/handshake.js';
import type { Property } from '../../../spec/properties/property.js';
import { whyNoChange } from '../../../spec/releases/changes-of-members.js';
import type { RuleSet } from '../../../spec/releases/rule-set.js';
import { loadRules } from '../../inputs/rules/load-rules.js';
import { InputError } from '../../text/input-error.js';
import type { CalmSchedule } from './calm-schedules.js';
import { type Job, REDUCTIONS, type Reduction } from './job.js';
import { selectProperties } from './select-properties.js';
import { startStates, zxidOf } from './start-states.js';
import { requireFitForChange, validateJob } from './validate-job.js';

/** A job with its defaults filled in and its rules loaded. */
export interface Plan {
  readonly job: Job;
  readonly ruleSet: RuleSet;
  readonly budgets: Budgets;
  /** On `tcp`, and on no other network. */
  readonly connectionFaults?: FaultAllowance;
  readonly starts: Iterable<Start>;
  /** The start states differ only in their disks, and so in what was committed. */
  readonly first: Start;
  readonly properties: readonly Property[];
  /** Those of `properties` that came with the rules. Nothing may be assumed of them. */
  readonly added: readonly Property[];
  readonly checksRecovery: boolean;
  /** In place of those that `ownSchedulesOf` would choose. */
  readonly onlySchedule?: CalmSchedule;
  readonly quorumIsUp: boolean;
  /** The servers that are down at the start and stay so, by choice or because they refuse to boot. */
  readonly absent: readonly ServerId[];
  /** Those that are switched on. `validReductions` says which of them hold. */
  readonly reductions: ReadonlySet<Reduction>;
}

const GENERIC: readonly Reduction[] = ['fold', 'replies', 'subsume', 'supporters', 'calm-skip', 'cover'];
const ON_NETWORK: Readonly<Record<Network, readonly Reduction[]>> = {
  any: REDUCTIONS.filter((reduction) => reduction !== 'cover'),
  fifo: ['calm-skip'],
  tcp: GENERIC,
};

/** What a search tests in each state and step. */
export function watchedBy({ properties, checksRecovery }: Plan): readonly Property[] {
  return checksRecovery ? [...properties, QUORUM_CAN_BOOT] : properties;
}

export async function planOf(job: Job): Promise<Plan> {
  validateJob(job);
  const scenario = job.from && (await import('../run/scenario-start.js'));
  const loaded = await loadRules(job.rules ?? (job.from && scenario?.scenarioRules(job.from)) ?? '3.9');
  const { ruleSet } = loaded;
  const starts =
    job.from && scenario
      ? [withCommitted(scenario.scenarioStart(job.from, ruleSet.rules, job), job)]
      : startStates(job);
  const [first] = starts;
  const { setup, cluster } = begin(first, ruleSet.rules);
  if (first.prefix.length === 0) throw new InputError('--from: the scenario starts no server');
  if (job.writes && setup.until === 'elected')
    throw new InputError('--writes needs the handshake, which the scenario leaves out');
  const canRun = ({ id, state, disk }: View): boolean =>
    state !== 'DOWN' || (!setup.down.includes(id) && ruleSet.rules.boot(disk) !== null);
  const refusal = whyNoChange(ruleSet.release, setup.change);
  if (refusal) throw new InputError(refusal);
  if (setup.change) requireFitForChange(setup);
  const quorumIsUp = includesQuorum(
    setup.change ? quorumOf(setup.change.to) : setup.quorum,
    cluster.servers.flatMap(({ view }) => (canRun(view) ? view.id : [])),
  );
  const { properties, checksRecovery } = selectProperties(job, setup, loaded.properties);
  const { crashes = 0, giveUps = 0, writes = 0, wipes = 0 } = job;
  return {
    job,
    ruleSet,
    budgets: { crashes, giveUps, writes, wipes },
    connectionFaults: allowanceOf(job, setup),
    starts,
    first,
    properties,
    added: properties.filter((property) => loaded.properties.includes(property)),
    checksRecovery,
    quorumIsUp,
    absent: cluster.servers.flatMap(({ view }) => (canRun(view) ? [] : view.id)),
    reductions: reductionsOf(job, setup),
  };
}

/** The network may come from a scenario, so this cannot be told from the job alone. */
function allowanceOf(job: Job, { network }: Conditions): FaultAllowance | undefined {
  const { connectionFaults: budget = 0, faultKinds = CONNECTION_FAULTS } = job;
  if (network === 'tcp')
    return { budget, kinds: CONNECTION_FAULTS.filter((kind) => faultKinds.includes(kind)) };
  if (budget > 0) throw new InputError('--connection-faults needs --network tcp');
  if (job.wildcardAddresses) throw new InputError('--wildcard-addresses needs --network tcp');
  return undefined;
}

function withCommitted(start: Start, { committed }: Job): Start {
  return committed === undefined
    ? start
    : { ...start, conditions: { ...start.conditions, committed: zxidOf('committed', committed) } };
}

function reductionsOf({ reductions = 'auto', without = [] }: Job, { network }: Conditions): Set<Reduction> {
  const level = { auto: REDUCTIONS, generic: GENERIC, none: [] }[reductions];
  if (network === 'tcp' && without.includes('cover')) return new Set();
  return new Set(
    level.filter((reduction) => !without.includes(reduction) && ON_NETWORK[network].includes(reduction)),
  );
}
