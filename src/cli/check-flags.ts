// The flags that describe a job. `check` and `diff` share them.
import type { Argv, InferredOptionTypes } from 'yargs';
import { type Job, REDUCTIONS } from '../analysis/check/job.js';
import { InputError } from '../text/input-error.js';
import { warn } from './output.js';

function valued(group: string, describe: string, defaultDescription?: string) {
  return { type: 'string', requiresArg: true, group, describe, defaultDescription } as const;
}

const [START, FAULTS, SEARCH] = ['Start state:', 'Faults:', 'Search:'];

/** Every value is taken as text, since yargs would turn a bad number into NaN and an empty one into 0. */
export const JOB_FLAGS = {
  servers: valued(START, 'Voters 1..N, with majority quorums', '3'),
  config: valued(START, "A real ensemble's zoo.cfg"),
  zxids: valued(START, 'all, or last zxids in id order: decimal, hex or EPOCH.COUNTER', 'all'),
  epochs: valued(START, 'currentEpoch in id order', "the zxid's"),
  'accepted-epochs': valued(START, 'acceptedEpoch in id order', 'the highest currentEpoch'),
  committed: valued(START, 'The zxid committed before the run', 'the highest that a quorum has'),
  down: valued(START, 'Servers that never start'),
  'leader-lost': valued(START, 'Failover: all follow this leader, which is now down'),
  from: valued(START, 'Explore from where this scenario ends'),
  network: valued(FAULTS, 'any loses, repeats and reorders; fifo only delays', 'any'),
  crashes: valued(FAULTS, 'Up to K crashes, each with a possible restart', '0'),
  'give-ups': valued(FAULTS, 'Up to K returns of a decided server to LOOKING', '0'),
  writes: valued(FAULTS, 'Up to K client writes', '0'),
  wipes: valued(FAULTS, 'Up to K lost disks', '0'),
  until: valued(SEARCH, 'elected, or established to add the epoch handshake', 'established'),
  property: valued(SEARCH, 'Check only this property (repeatable)'),
  skip: valued(SEARCH, 'Leave this property out (repeatable)'),
  reductions: valued(SEARCH, 'auto, generic or none', 'auto'),
  without: valued(SEARCH, `Switch off single reductions: ${REDUCTIONS.join(', ')}`),
  'max-seconds': valued(SEARCH, 'Stop after this long'),
  'max-states': valued(SEARCH, 'Stop at this many states'),
  'max-memory': valued(SEARCH, 'Stop before using this many MB', 'most of what is free'),
  workers: valued(SEARCH, 'Threads', 'all cores, for a long job'),
};

type Flags = Partial<InferredOptionTypes<typeof JOB_FLAGS>>;

export function withJobFlags<T>(yargs: Argv<T>): Argv<T & Flags> {
  return yargs.options(JOB_FLAGS) as Argv<T & Flags>;
}

export function single(flag: string, value: string | string[] | undefined): string | undefined {
  if (Array.isArray(value) || value?.trim() === '') throw new InputError(`--${flag}: give one value`);
  return value;
}

export function numberOf(flag: string, text: string): number {
  if (!/^[+-]?(\d+\.?\d*|\.\d+)(e\d+)?$/i.test(text.trim()))
    throw new InputError(`--${flag}: "${text}" is not a number`);
  return Number(text);
}

export async function jobOf(flags: Flags): Promise<Job> {
  const text = (flag: keyof Flags): string | undefined => single(flag, flags[flag]);
  const word = <Word>(flag: keyof Flags): Word => text(flag)?.trim().toLowerCase() as Word;
  const number = (flag: keyof Flags): number | undefined => {
    const value = text(flag);
    return value === undefined ? undefined : numberOf(flag, value);
  };
  const list = (flag: keyof Flags): string[] | undefined => {
    const items = [flags[flag] ?? []].flat().flatMap((value) => value.trim().split(/\s*[,;]\s*|\s+/));
    if (items.includes('')) throw new InputError(`--${flag}: the list has an empty place`);
    return items.length > 0 ? items : undefined;
  };
  const numbers = (flag: keyof Flags): number[] | undefined =>
    list(flag)?.map((item) => numberOf(flag, item));
  const [config, from] = [text('config'), text('from')];
  return {
    servers: number('servers'),
    ensemble: config === undefined ? undefined : await ensembleIn(config),
    zxids: word('zxids') === 'all' ? 'all' : list('zxids'),
    epochs: numbers('epochs'),
    acceptedEpochs: numbers('accepted-epochs'),
    committed: text('committed'),
    down: numbers('down'),
    leaderLost: number('leader-lost'),
    from:
      from === undefined
        ? undefined
        : await (await import('../inputs/scenario/parse-scenario.js')).readScenario(from),
    network: word('network'),
    crashes: number('crashes'),
    giveUps: number('give-ups'),
    writes: number('writes'),
    wipes: number('wipes'),
    until: word('until'),
    properties: list('property'),
    skip: list('skip'),
    reductions: word('reductions'),
    without: list('without') as Job['without'],
    maxSeconds: number('max-seconds'),
    maxStates: number('max-states'),
    maxMemory: number('max-memory'),
    workers: number('workers'),
  };
}

async function ensembleIn(path: string): Promise<Job['ensemble']> {
  const { readZooCfg, describeWarning } = await import('../inputs/zoo-cfg/read-zoo-cfg.js');
  const { file, ensemble, standalone, warnings } = await readZooCfg(path);
  if (standalone)
    throw new InputError(`${file}: ZooKeeper would run standalone with this, and hold no election`);
  for (const warning of warnings) warn(describeWarning(warning));
  return ensemble;
}
