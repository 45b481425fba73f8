import { DEPTHS, FAULTS, NETWORKS } from '../../../spec/cluster/setup.js';
import { CONNECTION_FAULTS } from '../../../spec/connections/events.js';
import { InputError } from '../../text/input-error.js';
import { isChange, type Job, MAX_BUDGET, MAX_VOTERS, NAMED_ORDERS, REDUCTIONS, SCHEDULES } from './job.js';

const MAX_WORKERS = 256;
const DISK_FIELDS = ['zxids', 'epochs', 'acceptedEpochs', 'committed', 'leaderLost'] as const;

export function flagOf(field: string): string {
  if (field === 'ensemble') return '--config';
  return `--${field.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
}

/** The checks that need nothing but the job. Messages name the flag, since each field is one. */
export function validateJob(job: Job): void {
  requireWhole('servers', job.servers, 1, MAX_VOTERS);
  for (const fault of FAULTS) requireWhole(fault, job[fault], 0, MAX_BUDGET);
  requireWhole('maxStates', job.maxStates, 1, Number.MAX_SAFE_INTEGER);
  requireWhole('workers', job.workers, 1, MAX_WORKERS);
  for (const field of ['maxSeconds', 'maxMemory'] as const) {
    const value = job[field];
    if (value !== undefined && !(Number.isFinite(value) && value > 0))
      throw new InputError(`${flagOf(field)} takes one number above 0`);
  }
  requireAmong('network', job.network, NETWORKS);
  requireWhole('connectionFaults', job.connectionFaults, 0, MAX_BUDGET);
  for (const kind of job.faultKinds ?? []) requireAmong('faultKinds', kind, CONNECTION_FAULTS);
  if (job.faultKinds?.length === 0) throw new InputError('--fault-kinds names no kind');
  if (job.faultKinds && !job.connectionFaults)
    throw new InputError('--fault-kinds needs --connection-faults of at least 1');
  requireAmong('schedules', job.schedules, SCHEDULES);
  requireAmong('until', job.until, DEPTHS);
  requireAmong('reductions', job.reductions, ['auto', 'generic', 'none']);
  for (const reduction of job.without ?? []) requireAmong('without', reduction, REDUCTIONS);

  if (job.servers !== undefined && job.ensemble) throw new InputError('give --servers or --config, not both');
  const startFields = [
    'servers',
    'ensemble',
    'zxids',
    'epochs',
    'acceptedEpochs',
    'down',
    'leaderLost',
  ] as const;
  const clash = job.from && startFields.find((field) => job[field] !== undefined);
  if (clash)
    throw new InputError(`${flagOf(clash)} cannot go with --from: the scenario gives the start state`);
  validateChange(job);
  // Last, since the write may be the default of a rolling restart, which the user never typed.
  if (job.writes && job.until === 'elected')
    throw new InputError('--writes needs the handshake, which --until elected leaves out');
}

function validateChange(job: Job): void {
  requireWhole('nextServers', job.nextServers, 1, MAX_VOTERS);
  requireAmong('joiners', job.joiners, ['next', 'alone']);
  if (typeof job.order === 'string' && !NAMED_ORDERS.includes(job.order))
    throw new InputError(
      `--order takes one of ${NAMED_ORDERS.join(', ')} or a list of ids such as 1,2,3, not "${job.order}"`,
    );
  const isUpgrade = job.nextRules !== undefined;
  if (job.firstSafe && !job.rolling && !isUpgrade) throw new InputError('--first-safe needs --rolling');
  if (job.firstSafe && job.stopAtViolation)
    throw new InputError('give --first-safe or --stop-at-violation, not both');
  if (isUpgrade) {
    validateUpgrade(job);
    return;
  }
  if (!isChange(job)) {
    const stray = job.rolling
      ? 'rolling'
      : (['order', 'leader', 'joiners'] as const).find((field) => job[field] !== undefined);
    if (stray)
      throw new InputError(
        `${flagOf(stray)} needs --next-servers or --next-config${stray === 'joiners' ? '' : ', or --next-rules'}`,
      );
    return;
  }
  if (job.nextServers !== undefined && job.nextEnsemble)
    throw new InputError('give --next-servers or --next-config, not both');
  if (job.order && !job.rolling) throw new InputError('--order needs --rolling');
  if (job.joiners && job.rolling)
    throw new InputError('--joiners cannot go with --rolling: a new server starts with the next file');
  const clash = (['from', ...DISK_FIELDS] as const).find((field) => job[field] !== undefined);
  if (clash)
    throw new InputError(
      `${flagOf(clash)} cannot go with a change of membership, which begins established and in step`,
    );
  requireFitForChange(job);
}

function validateUpgrade(job: Job): void {
  if (isChange(job) || job.joiners)
    throw new InputError('--next-rules cannot go with a change of membership: check one, and then the other');
  if (job.from && job.leader !== undefined)
    throw new InputError('--leader cannot go with --from: the scenario gives the start state');
  const clash = DISK_FIELDS.find((field) => job[field] !== undefined);
  if (clash)
    throw new InputError(
      `${flagOf(clash)} cannot go with an upgrade, which begins established and in step; --from begins one elsewhere`,
    );
  requireFitForChange(job, 'an upgrade');
}

/** A change may also come from a scenario, with that scenario's settings. */
export function requireFitForChange(
  job: Pick<Job, 'until' | 'network'>,
  what = 'a change of membership',
): void {
  if (job.until === 'elected')
    throw new InputError(`${what} needs the handshake, which --until elected leaves out`);
  if ((job.network ?? 'any') !== 'any')
    throw new InputError(`${what} is checked on --network any, which covers the others`);
}

export function requireWhole(field: string, value: number | undefined, least: number, most: number): void {
  if (value === undefined || (Number.isInteger(value) && value >= least && value <= most)) return;
  const range = most === Number.MAX_SAFE_INTEGER ? `of at least ${least}` : `from ${least} to ${most}`;
  throw new InputError(`${flagOf(field)} takes one whole number ${range}`);
}

function requireAmong(field: string, value: string | undefined, choices: readonly string[]): void {
  if (value !== undefined && !choices.includes(value))
    throw new InputError(`${flagOf(field)} takes one of ${choices.join(', ')}, not "${value}"`);
}
