// The servers that a job names.
import {
  type Ensemble,
  majorityEnsemble,
  type ServerId,
  serverIds,
  sortIds,
} from '../../../spec/server/ensemble.js';
import { InputError } from '../../text/input-error.js';
import { type Job, MAX_SERVERS, MAX_VOTERS } from './job.js';

/** A number stands for voters 1..N. */
export function ensembleOf(ensemble: Ensemble | number, flag: string): Ensemble {
  if (typeof ensemble === 'number') return majorityEnsemble(ensemble);
  const ids = serverIds(ensemble);
  if (ensemble.voters.length === 0 || !ids.every(Number.isSafeInteger) || new Set(ids).size < ids.length)
    throw new InputError(
      `${flag}: an ensemble needs a voter, and a different whole number as the id of each server`,
    );
  return withinLimits(flag, {
    ...ensemble,
    voters: sortIds(ensemble.voters),
    observers: sortIds(ensemble.observers),
  });
}

export function withinLimits(flag: string, ensemble: Ensemble): Ensemble {
  const [voters, servers] = [ensemble.voters.length, serverIds(ensemble).length];
  if (voters <= MAX_VOTERS && servers <= MAX_SERVERS) return ensemble;
  throw new InputError(
    `${flag}: it has ${voters} voters and ${servers} servers in all; the limits are ${MAX_VOTERS} and ${MAX_SERVERS}`,
  );
}

export function downOf({ down = [], leaderLost }: Job, ensemble: Ensemble): ServerId[] {
  const ids = serverIds(ensemble);
  const stranger = down.find((id) => !ids.includes(id));
  if (stranger !== undefined)
    throw new InputError(`--down: ${stranger} is not one of the servers (${ids.join(', ')})`);
  if (leaderLost !== undefined && !ensemble.voters.includes(leaderLost))
    throw new InputError(`--leader-lost takes one of the voters (${ensemble.voters.join(', ')})`);
  const all = ids.filter((id) => down.includes(id) || id === leaderLost);
  if (all.length === ids.length) {
    const flags = [down.length > 0 && '--down', leaderLost !== undefined && '--leader-lost'].filter(Boolean);
    throw new InputError(`${flags.join(' with ')}: no server is left to start`);
  }
  return all;
}
