import { type Disk, makeDisk } from '../../../../spec/server/disk.js';
import { type Ensemble, type ServerId, serverIds } from '../../../../spec/server/ensemble.js';
import {
  counterOf,
  describeZxid,
  epochOf,
  LAST_COUNTER,
  NO_DATA,
  type Zxid,
} from '../../../../spec/server/zxid.js';
import type { Line } from './line.js';
import type { Command } from './scenario.js';
import type { Settings } from './settings.js';

export interface Past {
  /** In id order. */
  readonly disks: readonly Disk[];
  /** The steps that `established` stands for. */
  readonly commands: readonly Command[];
}

interface DiskLine {
  readonly line: Line;
  readonly zxid?: Zxid;
  readonly epoch?: number;
  readonly accepted?: number;
}

interface Reign {
  readonly line: Line;
  readonly leader: ServerId;
  /** The leader and those that follow it, in id order. */
  readonly members: readonly ServerId[];
  readonly epoch: number;
  /** For a server whose zxid is not given. */
  readonly zxid: Zxid;
}

/** The `disk` and `established` lines. Those of `ids` that `ensemble` lacks are new, and have no past. */
export function readPast(
  settings: Settings,
  ids: readonly ServerId[],
  ensemble: Ensemble,
  down: readonly ServerId[],
): Past {
  const old = serverIds(ensemble);
  const given = readDiskLines(settings, ids, old);
  const reign = settings.one('established', (line) => readReign(line, given, ensemble, down));
  const partial = ids.map((id) => {
    const { zxid, epoch, accepted } = given.get(id) ?? {};
    if (!old.includes(id)) {
      const disk = makeDisk(zxid ?? 0n, epoch);
      return { disk, accepted: accepted ?? disk.currentEpoch };
    }
    const inReign = reign && (reign.members.includes(id) || zxid === undefined);
    return {
      disk: makeDisk(zxid ?? reign?.zxid ?? 0n, epoch ?? (inReign ? reign.epoch : undefined)),
      accepted: accepted ?? (reign?.members.includes(id) ? reign.epoch : undefined),
    };
  });
  const highest = Math.max(...partial.map(({ disk }) => disk.currentEpoch));
  const disks = partial.map(({ disk, accepted = highest }) => ({ ...disk, acceptedEpoch: accepted }));
  if (!reign) return { disks, commands: [] };

  const { line, leader, members } = reign;
  for (const id of members) {
    const misfit = whyNotMember(disks[ids.indexOf(id)], disks[ids.indexOf(leader)], reign.epoch);
    if (misfit) (given.get(id)?.line ?? line).fail(`${id} is established under leader ${leader}, ${misfit}`);
  }
  const servers = members.filter((id) => !down.includes(id));
  const resume = { kind: 'server', action: 'resume', servers, peer: leader } as const;
  return { disks, commands: [{ ...resume, line: line.number, text: line.text }] };
}

function readDiskLines(
  settings: Settings,
  ids: readonly ServerId[],
  all: readonly ServerId[],
): Map<ServerId, DiskLine> {
  const given = new Map<ServerId, DiskLine>();
  settings.each('disk', (line) => {
    const servers = line.accept('all') ? all : line.servers(ids);
    const { zxid, epoch, 'accepted-epoch': accepted } = line.takeOptions(['zxid', 'epoch', 'accepted-epoch']);
    for (const id of servers) {
      if (given.has(id))
        line.fail(`the disk of ${id} was already given on line ${given.get(id)?.line.number}`);
      given.set(id, {
        line,
        ...(zxid !== undefined && { zxid: line.zxid(zxid) }),
        ...(epoch !== undefined && { epoch: line.epoch(epoch) }),
        ...(accepted !== undefined && { accepted: line.epoch(accepted) }),
      });
    }
  });
  return given;
}

function readReign(
  line: Line,
  given: ReadonlyMap<ServerId, DiskLine>,
  ensemble: Ensemble,
  down: readonly ServerId[],
): Reign {
  const ids = serverIds(ensemble);
  const leader = line.server(ids);
  if (!ensemble.voters.includes(leader)) line.fail(`${leader} is an observer, and cannot lead`);
  const options = line.takeOptions(['epoch', 'followers']);
  const followers =
    options.followers === undefined
      ? ids.filter((id) => !down.includes(id))
      : line.servers(ids, options.followers.split(','));
  const absent = followers.find((id) => down.includes(id));
  if (absent !== undefined) line.fail(`${absent} is listed as down, and cannot follow`);
  const members = ids.filter((id) => id === leader || followers.includes(id));
  const disks = members.flatMap((id) => given.get(id) ?? []);
  const zxid = disks.reduce((highest, { zxid = 0n }) => (zxid > highest ? zxid : highest), 0n);
  const epoch =
    options.epoch === undefined
      ? Math.max(1, epochOf(zxid), ...disks.map(({ epoch = 0 }) => epoch))
      : line.epoch(options.epoch);
  return { line, leader, members, epoch, zxid };
}

function whyNotMember(disk: Disk, leader: Disk, epoch: number): string | undefined {
  const zxid = describeZxid(disk.zxid);
  if (disk.currentEpoch !== epoch || disk.acceptedEpoch !== epoch)
    return `so both its epochs must be ${epoch}`;
  if (disk.zxid === NO_DATA) return 'so it must have data';
  if (epochOf(disk.zxid) > epoch) return `in epoch ${epoch}, so it cannot have ${zxid}`;
  if (counterOf(disk.zxid) === LAST_COUNTER)
    return `which never gives a write the last counter, ${LAST_COUNTER}`;
  if (disk.zxid > leader.zxid) return `which is at ${describeZxid(leader.zxid)}, so it cannot have ${zxid}`;
  return undefined;
}
