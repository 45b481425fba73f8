// The flags that describe a job. `check`, `diff` and `simulate` share them.
import type { Argv, InferredOptionTypes } from 'yargs';
import { CONNECTION_FAULTS } from '../../spec/connections/events.js';
import { serverIds } from '../../spec/server/ensemble.js';
import { type Job, REDUCTIONS } from '../ensemble/job/job.js';
import { POLICY_NAMES } from '../ensemble/job/oracle-policy.js';
import { ensembleIn } from '../features/flags/ensemble-in.js';
import { type JobFlags, jobOfFlags, namedOrderIn } from '../features/flags/job-of-flags.js';
import { CHANGE_GROUP, toggle, valued } from './flags.js';
import { warn } from './output.js';

function grouped(group: string, describe: string, defaultDescription?: string) {
  return { ...valued(describe, defaultDescription), group };
}

const [START, CHANGE, FAULTS, SEARCH] = ['Start state:', CHANGE_GROUP, 'Faults:', 'Search:'];

export const JOB_FLAGS = {
  servers: grouped(START, 'Voters 1..N, with majority quorums', '3'),
  config: grouped(START, "A real ensemble's zoo.cfg"),
  oracle: grouped(START, `Set oraclePath, with an oracle that grants by this policy: ${POLICY_NAMES}`),
  zxids: grouped(START, 'all, or last zxids in id order: decimal, hex or EPOCH.COUNTER', 'all'),
  epochs: grouped(START, 'currentEpoch in id order', "the zxid's"),
  'accepted-epochs': grouped(START, 'acceptedEpoch in id order', 'the highest currentEpoch'),
  committed: grouped(START, 'The zxid committed before the run', 'the highest that a quorum has'),
  down: grouped(START, 'Servers that never start'),
  'leader-lost': grouped(START, 'Failover: all follow this leader, which is now down'),
  from: grouped(START, 'Explore from where this scenario ends'),
  'next-servers': grouped(CHANGE, 'Change to voters 1..N'),
  'next-config': grouped(CHANGE, 'Change to the ensemble of this zoo.cfg'),
  rolling: { ...toggle('Restart one server at a time, instead of using reconfig'), group: CHANGE },
  order: grouped(
    CHANGE,
    'The order of the restarts: a list of ids, statefulset (a chart upgrade) or scale (only add or remove)',
    'every order',
  ),
  leader: grouped(CHANGE, 'Who leads before the change', 'each voter'),
  joiners: grouped(
    CHANGE,
    "Before a reconfig, a new server's file: next, or alone (the old ones and itself)",
    'next',
  ),
  network: grouped(
    FAULTS,
    'any loses, repeats and reorders; fifo only delays; tcp is QuorumCnxManager',
    'any',
  ),
  crashes: grouped(FAULTS, 'Up to K crashes, each with a possible restart', '0'),
  'give-ups': grouped(FAULTS, 'Up to K returns of a decided server to LOOKING', '0'),
  writes: grouped(FAULTS, 'Up to K client writes', '0'),
  wipes: grouped(FAULTS, 'Up to K lost disks', '0'),
  'connection-faults': grouped(FAULTS, 'On tcp: up to K faults of a connection or a port', '0'),
  'fault-kinds': grouped(FAULTS, `Which of those: ${CONNECTION_FAULTS.join(', ')}`, 'all'),
  'wildcard-addresses': { ...toggle("On tcp: each server's own line has 0.0.0.0"), group: FAULTS },
  until: grouped(
    SEARCH,
    'elected, established to add the epoch handshake, or replicated for the sync packet by packet',
    'established',
  ),
  schedules: grouped(SEARCH, 'The calm schedules of recovers: fixed, or all that are fair', 'fixed'),
  property: grouped(SEARCH, 'Check only this property (repeatable)'),
  skip: grouped(SEARCH, 'Leave this property out (repeatable)'),
  'ignore-known': { ...toggle('Fail only for a cause that is not a catalogued bug'), group: SEARCH },
  reductions: grouped(SEARCH, 'auto, generic or none', 'auto'),
  without: grouped(SEARCH, `Switch off single reductions: ${REDUCTIONS.join(', ')}`),
  'max-seconds': grouped(SEARCH, 'Stop after this long'),
  'max-states': grouped(SEARCH, 'Stop at this many states'),
  'max-memory': grouped(SEARCH, 'Stop before using this many MB', 'most of what is free'),
  workers: grouped(SEARCH, 'Threads', 'all cores, for a long job'),
};

type Flags = Partial<InferredOptionTypes<typeof JOB_FLAGS>>;

/** An election of more servers than this, with a write on its way, is out of reach. */
const MOST_UPGRADED_WITH_A_WRITE = 3;

export function withJobFlags<T>(yargs: Argv<T>): Argv<T & Flags> {
  const defaultDescription = `0, or 1 with --rolling and in an upgrade of up to ${MOST_UPGRADED_WITH_A_WRITE} servers`;
  const writes = { ...JOB_FLAGS.writes, defaultDescription };
  return (yargs.options({ ...JOB_FLAGS, writes }) as Argv<T & Flags>).middleware(
    (flags: Flags & { firstSafe?: boolean }) => {
      if (namedOrderIn(flags) || flags.firstSafe) flags.rolling = true;
    },
  );
}

export function jobOf(flags: JobFlags): Promise<Job> {
  return jobOfFlags(flags, (...request) => ensembleIn(warn, ...request));
}

/** Clients go on writing through a rolling restart, and some orders of it are safe only if none does. */
export function withDefaultWrites<Given extends Job>(job: Given): Given {
  const size = job.ensemble ? serverIds(job.ensemble).length : (job.servers ?? 3);
  const hasWrite = job.nextRules === undefined ? job.rolling : size <= MOST_UPGRADED_WITH_A_WRITE;
  return hasWrite && !job.from ? { ...job, writes: job.writes ?? 1 } : job;
}
