import { FAULTS } from '../../../spec/cluster/setup.js';
import { InputError } from '../../text/input-error.js';
import { type Job, MAX_BUDGET, MAX_VOTERS, REDUCTIONS } from './job.js';

const MAX_WORKERS = 256;

export function flagOf(field: string): string {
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
  requireAmong('network', job.network, ['any', 'fifo']);
  requireAmong('until', job.until, ['elected', 'established']);
  requireAmong('reductions', job.reductions, ['auto', 'generic', 'none']);
  for (const reduction of job.without ?? []) requireAmong('without', reduction, REDUCTIONS);

  if (job.servers !== undefined && job.ensemble) throw new InputError('give --servers or --config, not both');
  if (job.writes && job.until === 'elected')
    throw new InputError('--writes needs the handshake, which --until elected leaves out');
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
    throw new InputError(
      `${clash === 'ensemble' ? '--config' : flagOf(clash)} cannot go with --from: the scenario gives the start state`,
    );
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
