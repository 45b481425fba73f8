// The `check` command that explores an election's start state.

import type { RuleSet } from '../../../../spec/releases/rule-set.js';
import { type Ensemble, type ServerId, serverIds, sortIds } from '../../../../spec/server/ensemble.js';
import type { Candidate } from '../../../../spec/server/vote.js';
import { describeZxid, epochOf } from '../../../../spec/server/zxid.js';
import { MAX_VOTERS } from '../../../ensemble/job/job.js';
import type { Election } from './report.js';
import type { Term } from './terms.js';

export interface Setting {
  readonly ensemble: Ensemble;
  /** Ids that no log names, and that are likely to be voters too. */
  readonly missing: readonly ServerId[];
  /** What `--config` was given, if it can be read again. */
  readonly config: string | null;
  readonly ruleSet: RuleSet;
}

/** Without a config the voters become 1 to N, in order, which changes no comparison. */
export function checkArguments(
  proposals: readonly Candidate[],
  present: readonly ServerId[],
  previous: Term | null,
  { ensemble: named, missing, config, ruleSet }: Setting,
): Election['check'] {
  const ensemble = { ...named, voters: sortIds([...named.voters, ...missing]) };
  const known = proposals.filter(({ leader }) => ensemble.voters.includes(leader));
  const [best, worst] = [known[0], known[known.length - 1]];
  if (!best || ensemble.voters.length > MAX_VOTERS || (ensemble.groups && config === null)) return null;

  const down = ensemble.voters.filter((id) => !present.includes(id));
  const isFailover = previous !== null && known.every(({ peerEpoch }) => peerEpoch === previous.epoch);
  const lost = down.find((id) => isFailover && id === previous.leader);
  const ids = config === null ? ensemble.voters : serverIds(ensemble);
  // A lost leader had all that its followers have. Any other guess is low, so that it cannot change the winner.
  const disks = ids.map((id) => known.find(({ leader }) => leader === id) ?? (id === lost ? best : worst));
  const number = (id: ServerId): number => (config === null ? ids.indexOf(id) + 1 : id);
  const others = down.filter((id) => id !== lost);
  const hasPlainEpochs = disks.every(({ zxid, peerEpoch }) => peerEpoch === Math.max(0, epochOf(zxid)));

  const flags = {
    ...(config === null ? { servers: ids.length } : { config }),
    rules: ruleSet.name,
    zxids: disks.map(({ zxid }) => describeZxid(zxid)).join(),
    ...(!hasPlainEpochs && { epochs: disks.map(({ peerEpoch }) => peerEpoch).join() }),
    ...(lost !== undefined && { 'leader-lost': number(lost) }),
    ...(others.length > 0 && { down: others.map(number).join() }),
  };
  const args = Object.entries(flags).flatMap(([name, value]) =>
    String(value).startsWith('-') ? [`--${name}=${value}`] : [`--${name}`, String(value)],
  );
  const guessed = ensemble.voters.filter((id) => !known.some(({ leader }) => leader === id));
  return { args: ['check', ...args], guessed };
}
