import { areMeantToServe } from '../../../spec/calm/restarts.js';
import type { Conditions, Network, Setup } from '../../../spec/cluster/setup.js';
import { begin, type Start } from '../../../spec/cluster/start.js';
import { CONNECTION_FAULTS } from '../../../spec/connections/events.js';
import type { FaultAllowance } from '../../../spec/connections/faults.js';
import { whyNoChange } from '../../../spec/releases/changes-of-members.js';
import { releasesOf } from '../../../spec/releases/mix.js';
import { serverIds } from '../../../spec/server/ensemble.js';
import { includesQuorum, quorumOf } from '../../../spec/server/quorum.js';
import type { View } from '../../../spec/server/server.js';
import { requireFewOrders } from '../../ensemble/job/change-starts.js';
import { type Job, REDUCTIONS, type Reduction } from '../../ensemble/job/job.js';
import { withLaterRounds } from '../../ensemble/job/later-round.js';
import { requireFitForOracle } from '../../ensemble/job/oracle-policy.js';
import type { Plan } from '../../ensemble/job/plan.js';
import { requireFitForDepth, requireHandshake } from '../../ensemble/job/require-depth.js';
import { selectProperties } from '../../ensemble/job/select-properties.js';
import { startStates, zxidOf } from '../../ensemble/job/start-states.js';
import { requireFitForChange, validateJob } from '../../ensemble/job/validate-job.js';
import { InputError } from '../../text/input-error.js';
import type { RulesSource } from '../rules/load-rules.js';
import { type LoadedRunRules, loadRunRules, type RulesChoice } from '../rules/load-run-rules.js';
import type { ScenarioSource } from '../scenario/read/scenario.js';

const GENERIC: readonly Reduction[] = ['fold', 'replies', 'subsume', 'supporters', 'calm-skip', 'cover'];
const ON_NETWORK: Readonly<Record<Network, readonly Reduction[]>> = {
  any: REDUCTIONS.filter((reduction) => reduction !== 'cover'),
  fifo: ['calm-skip'],
  tcp: GENERIC,
};

/** A job whose rules may also be what `defineRules` returns. */
export interface CheckJob extends Omit<Job, keyof RulesChoice>, RulesChoice {}

/** `known` spares loading the job's rules again. */
export async function planOf(job: CheckJob, known?: LoadedRunRules): Promise<Plan> {
  const plan = await planOfRuns(job, known);
  const { conditions } = plan.first;
  if (plan.job.rolling || conditions.upgrade) requireFewOrders(conditions);
  if (!conditions.upgrade || plan.job.from) return plan;
  return { ...plan, starts: withLaterRounds(plan.starts, plan.ruleSet) };
}

/** For single runs, which take one order of restarts each, however many there are. */
export async function planOfRuns(asked: CheckJob, known?: LoadedRunRules): Promise<Plan> {
  const given = known ? asked : await withScenarioRules(asked);
  const job = plainJob(given);
  validateJob(job);
  const { loaded, starts } = job.from
    ? await fromScenario(job.from, given, job, known)
    : await fromFlags(given, job, known);
  const { ruleSet } = loaded;
  const [first] = starts;
  for (const release of releasesOf(ruleSet)) {
    requireFitForDepth(first, release);
    const refusal = whyNoChange(release, first.conditions.change);
    if (refusal) throw new InputError(refusal);
  }
  requireHandshake(first.conditions, ruleSet);
  requireFitForOracle(first.conditions);
  const { setup, cluster } = begin(first, ruleSet);
  const views = cluster.servers.map(({ view }) => view);
  if (first.prefix.length === 0) throw new InputError('--from: the scenario starts no server');
  if (job.writes && setup.until === 'elected')
    throw new InputError('--writes needs the handshake, which the scenario leaves out');
  const canRun = (view: View): boolean =>
    view.state !== 'DOWN' ||
    (!setup.down.includes(view.id) && setup.contextOf(view).rules.boot(view.disk) !== null);
  if (setup.change) requireFitForChange(setup);
  if (setup.upgrade) requireFitForChange(setup, 'an upgrade');
  const up = views.filter(canRun).map(({ id }) => id);
  const quorumIsUp = setup.change
    ? includesQuorum(quorumOf(setup.change.to), up)
    : areMeantToServe(up, views, setup);
  const { properties, checksRecovery } = selectProperties(job, setup, views, loaded.properties);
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

/** A scenario's own rules count as the job's, so that its `next-rules` make the job an upgrade. */
async function withScenarioRules(job: CheckJob): Promise<CheckJob> {
  if (!job.from) return job;
  const { scenarioUnder } = await import('../scenario/scenario-start.js');
  return { ...job, ...scenarioUnder(job.from, job).choice };
}

/** Functions cannot be sent to another thread, so a job with them keeps only their names, and has one thread. */
function plainJob({ rules, serverRules, nextRules, ...bounds }: CheckJob): Job {
  const nameOf = (source: RulesSource): string => (typeof source === 'string' ? source : 'defineRules');
  const isCode = [rules, nextRules, ...(serverRules ?? [])].some((source) => typeof source === 'object');
  return {
    ...bounds,
    ...(rules !== undefined && { rules: nameOf(rules) }),
    ...(serverRules && { serverRules: serverRules.map(nameOf) }),
    ...(nextRules !== undefined && { nextRules: nameOf(nextRules) }),
    ...(isCode && { workers: 1 }),
  };
}

interface Opening {
  readonly loaded: LoadedRunRules;
  readonly starts: Iterable<Start>;
}

async function fromFlags(choice: RulesChoice, job: Job, known?: LoadedRunRules): Promise<Opening> {
  const starts = startStates(job);
  const [{ conditions }] = starts;
  return { starts, loaded: known ?? (await loadRunRules(choice, serverIds(conditions.ensemble))) };
}

async function fromScenario(
  source: ScenarioSource,
  choice: RulesChoice,
  job: Job,
  known?: LoadedRunRules,
): Promise<Opening> {
  const { loadScenario, scenarioStart } = await import('../scenario/scenario-start.js');
  const loaded = known ?? (await loadScenario(source, choice)).loaded;
  return {
    loaded,
    starts: [withCommitted(scenarioStart(source, loaded.ruleSet, job), job)],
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

function reductionsOf({ reductions = 'auto', without = [] }: Job, { network }: Setup): Set<Reduction> {
  const level = { auto: REDUCTIONS, generic: GENERIC, none: [] }[reductions];
  if (network === 'tcp' && without.includes('cover')) return new Set();
  return new Set(
    level.filter((reduction) => !without.includes(reduction) && ON_NETWORK[network].includes(reduction)),
  );
}
