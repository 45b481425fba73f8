import { type Budgets, type Conditions, NO_FAULTS } from '../../../spec/cluster/setup.js';
import { begin, type Start } from '../../../spec/cluster/start.js';
import { includesQuorum } from '../../../spec/election/quorum.js';
import { isRunning } from '../../../spec/election/server.js';
import { ELECTION_PROPERTIES } from '../../../spec/properties/election.js';
import { HANDSHAKE_PROPERTIES, RECOVERS } from '../../../spec/properties/handshake.js';
import type { Property } from '../../../spec/properties/property.js';
import type { RuleSet } from '../../../spec/releases/rule-set.js';
import { loadRules } from '../../inputs/rules/load-rules.js';
import { InputError } from '../../text/input-error.js';
import { type Job, REDUCTIONS, type Reduction } from './job.js';
import { startStates, zxidOf } from './start-states.js';
import { validateJob } from './validate-job.js';

/** A job with its defaults filled in and its rules loaded. */
export interface Plan {
  readonly job: Job;
  readonly ruleSet: RuleSet;
  readonly budgets: Budgets;
  readonly starts: Iterable<Start>;
  /** The start states differ only in their disks, and so in what was committed. */
  readonly first: Start;
  readonly properties: readonly Property[];
  /** Those of `properties` that came with the rules. Nothing may be assumed of them. */
  readonly added: readonly Property[];
  readonly checksRecovery: boolean;
  readonly quorumIsUp: boolean;
  /** Those that are switched on. `validReductions` says which of them hold. */
  readonly reductions: ReadonlySet<Reduction>;
}

const GENERIC: readonly Reduction[] = ['fold', 'replies', 'subsume', 'supporters', 'calm-skip'];
const ON_FIFO: readonly Reduction[] = ['calm-skip'];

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
  if (!cluster.servers.some(({ view }) => isRunning(view)) && first.prefix.length === 0)
    throw new InputError('--from: the scenario starts no server');
  if (job.writes && setup.until === 'elected')
    throw new InputError('--writes needs the handshake, which the scenario leaves out');
  const quorumIsUp = includesQuorum(
    setup.quorum,
    setup.ids.filter((id) => !setup.down.includes(id)),
  );

  const applicable = [
    ...ELECTION_PROPERTIES,
    ...(setup.until === 'established' ? HANDSHAKE_PROPERTIES : []),
    ...loaded.properties,
  ];
  const names = [...applicable, ...(setup.until === 'established' && quorumIsUp ? [RECOVERS] : [])].map(
    ({ name }) => name,
  );
  for (const name of job.properties ?? [])
    if (!names.includes(name)) throw unknownProperty(name, names, setup);
  const known = [...names, ...HANDSHAKE_PROPERTIES.map(({ name }) => name), RECOVERS.name];
  const stranger = job.skip?.find((name) => !known.includes(name));
  if (stranger !== undefined)
    throw new InputError(`--skip: there is no "${stranger}"; the properties are ${names.join(', ')}`);
  const wanted = (job.properties?.length ? job.properties : names).filter(
    (name) => !job.skip?.includes(name),
  );
  const properties = applicable.filter(({ name }) => wanted.includes(name));
  const checksRecovery = wanted.includes(RECOVERS.name);
  const budgets = Object.fromEntries(
    Object.keys(NO_FAULTS).map((fault) => [fault, job[fault as keyof Budgets] ?? 0]),
  ) as Budgets;
  return {
    job,
    ruleSet,
    budgets,
    starts,
    first,
    properties,
    added: properties.filter((property) => loaded.properties.includes(property)),
    checksRecovery,
    quorumIsUp,
    reductions: reductionsOf(job, setup),
  };
}

function withCommitted(start: Start, { committed }: Job): Start {
  return committed === undefined
    ? start
    : { ...start, conditions: { ...start.conditions, committed: zxidOf('committed', committed) } };
}

function reductionsOf({ reductions = 'auto', without = [] }: Job, { network }: Conditions): Set<Reduction> {
  const level = { auto: REDUCTIONS, generic: GENERIC, none: [] }[reductions];
  return new Set(
    level.filter(
      (reduction) => !without.includes(reduction) && (network === 'any' || ON_FIFO.includes(reduction)),
    ),
  );
}

function unknownProperty(name: string, names: readonly string[], { until }: Conditions): InputError {
  const isOfHandshake = [...HANDSHAKE_PROPERTIES, RECOVERS].some((property) => property.name === name);
  if (!isOfHandshake)
    return new InputError(`--property: there is no "${name}"; the properties are ${names.join(', ')}`);
  const lacks =
    until === 'elected' ? 'the handshake, which --until elected leaves out' : 'a quorum that is up';
  return new InputError(`--property: ${name} needs ${lacks}`);
}
