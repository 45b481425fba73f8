import type { Action } from '../../../../spec/cluster/action.js';
import { coldCluster } from '../../../../spec/cluster/cluster.js';
import type { Conditions, Setup } from '../../../../spec/cluster/setup.js';
import { Walk } from '../../../../spec/cluster/walk.js';
import { isGranted } from '../../../../spec/oracle/verifier.js';
import type { RuleSet } from '../../../../spec/releases/rule-set.js';
import type { Disk } from '../../../../spec/server/disk.js';
import { type ServerId, serverIds } from '../../../../spec/server/ensemble.js';
import { isRunning } from '../../../../spec/server/server.js';
import { decodeOpening, encodeOpening } from '../../../../spec/wire/opening.js';
import { requirePast } from '../../../ensemble/job/require-depth.js';
import { InputError } from '../../../text/input-error.js';
import { performWithStrays } from '../../conform/random-runs.js';
import { HOST } from '../../java/member-settings.js';
import type { Lineup } from '../servers/lineup.js';
import { RealEnsemble } from '../servers/real-ensemble.js';
import { Controls } from './controls.js';
import { entriesOf } from './expected-packets.js';
import { Player } from './player.js';
import { stagedPast } from './staged-past.js';

/** Each is a JVM, and has three ports of one block. */
const MAX_SERVERS = 9;

export interface Run {
  readonly setup: Setup;
  /** In id order. */
  readonly disks: readonly Disk[];
  /** The actions that are known beforehand. */
  readonly actions: readonly Action[];
}

export interface PlayOptions {
  /** A folder for each server's log and data. */
  readonly keep?: string;
  readonly onStep?: () => void;
}

export function requirePlayable({ ensemble, network, change }: Conditions): void {
  if (network === 'tcp')
    throw new InputError('--live cannot play the tcp network: the proxy takes the place of the connections');
  if (change) throw new InputError('--live cannot play a change of membership');
  const { length } = serverIds(ensemble);
  if (length > MAX_SERVERS) throw new InputError(`--live plays up to ${MAX_SERVERS} servers, not ${length}`);
}

/** The proxy is connected to every server, so it would pass on votes that no real connection could carry. */
function requireInTouch(ruleSets: readonly RuleSet[]): void {
  for (const caller of ruleSets) {
    const opening = encodeOpening(caller.rules.openingFormat(), { id: 1, addresses: [`${HOST}:1`] });
    const listener = ruleSets.find(({ rules }) => !decodeOpening(opening, rules.openingReader()));
    if (listener)
      throw new InputError(
        `--live cannot play ${listener.name} with ${caller.name}, whose opening message it cannot read: the proxy takes the place of the connections`,
      );
  }
}

/** Gives the work a player whose servers are ready for the run's first step. They are gone when this returns. */
export async function onServers<Result>(
  { supervisor, servers, next }: Lineup,
  { setup, disks, actions }: Run,
  { keep, onStep }: PlayOptions,
  work: (player: Player) => Promise<Result>,
): Promise<Result> {
  const members = next ? [...servers, next] : servers;
  requireInTouch(members.map(({ ruleSet }) => ruleSet));
  if (actions.some(({ action }) => action === 'add-follower'))
    throw new InputError(
      '--live cannot play add-follower, which stands for a handshake: use the depth established',
    );
  const past = requirePast('--live', setup.committed, disks);
  const walk = new Walk(coldCluster(setup, disks), setup);
  const resumed = new Walk(walk.cluster, setup).takePossible(
    actions.filter(({ action }) => action === 'resume'),
  );
  const leader = resumed.actions[0]?.peer;
  const staged = leader === undefined ? undefined : stagedPast(resumed, leader, past);

  const builds = servers.map(({ build }) => build);
  const openings = new Map(members.map(({ build, ruleSet }) => [build, ruleSet.rules.openingFormat()]));
  return RealEnsemble.during(supervisor, { ...setup, builds, openings }, keep, async (real) => {
    const controls = new Controls(real, next?.build);
    const seed = (id: ServerId, disk: Disk): Promise<void> => real.seed(id, disk, entriesOf(disk.log, past));
    for (const [at, id] of setup.ids.entries()) await seed(id, (staged?.disks ?? disks)[at]);
    for (const { view } of walk.cluster.servers) await real.setGrant(view.id, isGranted(view));

    const stage = async ({ setup, disks, actions }: Run): Promise<void> => {
      const player = new Player(controls, new Walk(coldCluster(setup, disks), setup), past, { onStep });
      for (const action of actions) await player.take(action, { performer: performWithStrays });
      for (const { view } of resumed.cluster.servers) if (!isRunning(view)) await seed(view.id, view.disk);
      await new Player(controls, resumed, past).compare();
      // The writes of the past were no client's of this run.
      real.acknowledged.length = 0;
    };
    return work(new Player(controls, walk, past, { onStep, stagePast: staged && (() => stage(staged)) }));
  });
}
