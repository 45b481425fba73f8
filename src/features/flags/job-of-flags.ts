import { type Job, NAMED_ORDERS, type NamedOrder } from '../../ensemble/job/job.js';
import type { EnsembleReader } from './ensemble-in.js';
import { type Given, listIn, numberOf, single, singleNumber } from './values.js';

// biome-ignore format: a list
type Valued =
  | 'servers' | 'config' | 'zxids' | 'epochs' | 'accepted-epochs' | 'committed' | 'down' | 'leader-lost' | 'from'
  | 'oracle' | 'next-rules' | 'next-servers' | 'next-config' | 'order' | 'leader' | 'joiners'
  | 'network' | 'crashes' | 'give-ups' | 'writes' | 'wipes' | 'connection-faults' | 'fault-kinds'
  | 'until' | 'schedules' | 'property' | 'skip' | 'reductions' | 'without'
  | 'max-seconds' | 'max-states' | 'max-memory' | 'workers';
type Switch = 'rolling' | 'wildcard-addresses' | 'ignore-known';

/** The flags that describe a job, as they were typed. */
export type JobFlags = Readonly<Partial<Record<Valued, Given> & Record<Switch, boolean>>>;

export function namedOrderIn({ order }: JobFlags): NamedOrder | undefined {
  return NAMED_ORDERS.find((name) => name === String(order).trim().toLowerCase());
}

export async function jobOfFlags(flags: JobFlags, readEnsemble: EnsembleReader): Promise<Job> {
  const text = (flag: Valued): string | undefined => single(flag, flags[flag]);
  const word = <Word>(flag: Valued): Word => text(flag)?.trim().toLowerCase() as Word;
  const number = (flag: Valued): number | undefined => singleNumber(flag, flags[flag]);
  const list = (flag: Valued): string[] | undefined => listIn(flag, flags[flag]);
  const numbers = (flag: Valued): number[] | undefined => list(flag)?.map((item) => numberOf(flag, item));
  const [config, nextConfig, from] = [text('config'), text('next-config'), text('from')];
  const [rolling, leader] = [flags.rolling || undefined, number('leader')];
  // An upgrade leaves each file as it is, so any file will do.
  const editsFiles = flags['next-rules'] === undefined ? rolling : undefined;
  return {
    servers: number('servers'),
    ensemble:
      config === undefined ? undefined : await readEnsemble(config, editsFiles && { side: 'old', leader }),
    oracle: word('oracle'),
    zxids: word('zxids') === 'all' ? 'all' : list('zxids'),
    epochs: numbers('epochs'),
    acceptedEpochs: numbers('accepted-epochs'),
    committed: text('committed'),
    down: numbers('down'),
    leaderLost: number('leader-lost'),
    from:
      from === undefined
        ? undefined
        : await (await import('../scenario/read/parse-scenario.js')).readScenario(from),
    nextServers: number('next-servers'),
    nextEnsemble:
      nextConfig === undefined
        ? undefined
        : await readEnsemble(
            nextConfig,
            rolling && { side: 'next', isScale: namedOrderIn(flags) === 'scale' },
          ),
    rolling,
    order:
      namedOrderIn(flags) ??
      (/^[a-z]+$/i.test(String(flags.order ?? '')) ? word<NamedOrder>('order') : numbers('order')),
    leader,
    joiners: word('joiners'),
    network: word('network'),
    crashes: number('crashes'),
    giveUps: number('give-ups'),
    writes: number('writes'),
    wipes: number('wipes'),
    connectionFaults: number('connection-faults'),
    faultKinds: list('fault-kinds')?.map((kind) => kind.toLowerCase()) as Job['faultKinds'],
    wildcardAddresses: flags['wildcard-addresses'] || undefined,
    until: word('until'),
    schedules: word('schedules'),
    properties: list('property'),
    skip: list('skip'),
    ignoreKnown: flags['ignore-known'] || undefined,
    reductions: word('reductions'),
    without: list('without') as Job['without'],
    maxSeconds: number('max-seconds'),
    maxStates: number('max-states'),
    maxMemory: number('max-memory'),
    workers: number('workers'),
  };
}
