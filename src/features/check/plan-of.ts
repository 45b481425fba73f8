import type { Conditions, Network } from '../../../spec/cluster/setup.js';
import { begin, type Start } from '../../../spec/cluster/start.js';
import { CONNECTION_FAULTS } from '../../../spec/connections/events.js';
import type { FaultAllowance } from '../../../spec/connections/faults.js';
import { whyNoChange } from '../../../spec/releases/changes-of-members.js';
import { includesQuorum, quorumOf } from '../../../spec/server/quorum.js';
import type { View } from '../../../spec/server/server.js';
import { type Job, REDUCTIONS, type Reduction } from '../../ensemble/job/job.js';
import type { Plan } from '../../ensemble/job/plan.js';
import { requireFitForDepth } from '../../ensemble/job/require-depth.js';
import { selectProperties } from '../../ensemble/job/select-properties.js';
import { startStates, zxidOf } from '../../ensemble/job/start-states.js';
import { requireFitForChange, validateJob } from '../../ensemble/job/validate-job.js';
import { InputError } from '../../text/input-error.js';
import type { LoadedRules } from '../rules/built-in.js';
import { loadRules, type RulesSource } from '../rules/load-rules.js';

const GENERIC: readonly Reduction[] = ['fold', 'replies', 'subsume', 'supporters', 'calm-skip', 'cover'];
const ON_NETWORK: Readonly<Record<Network, readonly Reduction[]>> = {
  any: REDUCTIONS.filter((reduction) => reduction !== 'cover'),
  fifo: ['calm-skip'],
  tcp: GENERIC,
};

/** A job whose rules may also be what `defineRules` returns. */
export interface CheckJob extends Omit<Job, 'rules'> {
  readonly rules?: RulesSource;
}

/** `known` spares loading the job's rules again. */
export async function planOf({ rules, ...bounds }: CheckJob, known?: LoadedRules): Promise<Plan> {
  validateJob(bounds);
  // Functions cannot be sent to another thread.
  const job: Job = typeof rules === 'object' ? { ...bounds, workers: 1 } : { ...bounds, rules };
  const scenario = job.from && (await import('../scenario/scenario-start.js'));
  const loaded =
    known ?? (await loadRules(rules ?? (job.from && scenario?.scenarioRules(job.from)) ?? '3.9'));
  const { ruleSet } = loaded;
  const starts =
    job.from && scenario
      ? [withCommitted(scenario.scenarioStart(job.from, ruleSet.rules, job), job)]
      : startStates(job);
  const [first] = starts;
  requireFitForDepth(first, ruleSet.release);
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
  if (job.schedules === 'all') requireFitForEverySchedule(setup);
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

function requireFitForEverySchedule({ network, until, change }: Conditions): void {
  const why = [
    network !== 'any' && 'is checked on --network any, which has every order of deliveries',
    until !== 'established' && 'needs --until established',
    change && 'is about recovers, which is not checked during a change of membership',
  ].find(Boolean);
  if (why) throw new InputError(`--schedules all ${why}`);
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
