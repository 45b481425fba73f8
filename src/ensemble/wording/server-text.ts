// A server's state in words. Whatever the trace does not record is left out, not guessed.
import type {
  TraceConfiguration,
  TraceHost,
  TraceMessage,
  TraceServer,
} from '../../documents/trace-schema.js';
import type { Cell } from '../../render/story.js';
import { hostFacts, linkTable } from './connection-text.js';
import { configText, stanceText } from './message-text.js';
import { fileChanges, memoryChanges, replicaFacts } from './replica-text.js';
import { idText, zxidText } from './values.js';
import { LIFELINES } from './vocabulary.js';

const WRITES_SHOWN = 4;

const PHASES = new Map([
  ['epoch-reports', 'collects epoch reports'],
  ['epoch-acks', 'collects epoch acks'],
  ['new-leader-acks', 'collects NEWLEADER acks'],
  ['reported', 'has reported its epoch'],
  ['accepted', 'has accepted the epoch'],
  ['repeated', 'had accepted the epoch before'],
  ['acked', 'has acked the epoch'],
  ['refused', 'connection ended'],
  ['orphaned', 'its leader is gone'],
]);

/** `hosts` is empty, except on `tcp`. */
export function cellOf(server: TraceServer, hosts: readonly TraceHost[]): Cell {
  const host = hosts.find(({ id }) => id === server.id);
  return {
    text: standingText(server),
    status: server.waiting ? `${server.state}, waiting` : server.state,
    counter: server.state === 'DOWN' ? undefined : { name: 'round', value: String(server.round) },
    facts: { ...factsOf(server), ...(host && hostFacts(host)) },
    table: host && linkTable(host, hosts),
    lifeline: LIFELINES[server.state],
  };
}

/** The same as a cell's facts, on fewer lines and without what is empty. */
export function endParagraphs(server: TraceServer): string[] {
  const { status, counter, facts = {} } = cellOf(server, []);
  const { vote, epochs, history, log, snapshot, memory, ...rest } = facts;
  return [
    counter ? `${status}, round ${counter.value}, vote ${vote}` : `${status}`,
    ...Object.entries(rest).flatMap(([label, value]) => (value === 'empty' ? [] : `${label}: ${value}`)),
    ...(epochs === undefined ? [] : [`epochs: ${epochs}${history ? `; history: ${history}` : ''}`]),
    ...(log ? [`log: ${log}; snapshot: ${snapshot}${memory ? `; memory: ${memory}` : ''}`] : []),
  ];
}

/** Where a server stands, in two words. */
function standingText({ state, leader, waiting, phase, epoch }: TraceServer): string {
  if (state === 'DOWN') return 'down';
  if (state === 'LEADING') return phase === 'established' ? `LEADS e${epoch ?? '?'}` : 'LEADS';
  return waiting ? `waits ${idText(leader)}` : stanceText({ state, leader });
}

/** What a step changed besides the standing. Round 1 goes without saying when a server starts. */
export function smallChanges(before: TraceServer, after: TraceServer): string[] {
  const isNewRound = after.state !== 'DOWN' && after.round !== (before.state === 'DOWN' ? 1 : before.round);
  return [
    ...(isNewRound ? [`round ${after.round}`] : []),
    ...(after.deaf && !before.deaf ? ['deaf'] : []),
    ...diskChanges(before, after),
    ...memoryChanges(before, after),
    ...configChanges(before, after),
    ...oracleChanges(before, after),
  ];
}

function oracleChanges(before: TraceServer, { state, granted, needOracle }: TraceServer): string[] {
  return [
    granted !== before.granted && (granted ? 'granted' : 'revoked'),
    needOracle !== before.needOracle &&
      state !== 'DOWN' &&
      (needOracle === false ? 'asks no more' : 'asks again'),
  ].filter((change) => change !== false);
}

function oracleText({ granted, needOracle }: TraceServer): string {
  return [granted && 'granted', needOracle === false && 'not asked (needOracle is false)']
    .filter(Boolean)
    .join('; ');
}

function configChanges(before: TraceServer, { config, pending }: TraceServer): string[] {
  const isNew = (now?: TraceConfiguration, old?: TraceConfiguration): now is TraceConfiguration =>
    now !== undefined && JSON.stringify(now) !== JSON.stringify(old);
  return [
    isNew(config, before.config) &&
      (BigInt(config.version) === 0n ? 'new file' : `config ${zxidText(config.version)}`),
    isNew(pending, before.pending) && 'pending',
  ].filter((change) => change !== false);
}

export function diskChanges(before: TraceServer, { disk, replica }: TraceServer): string[] {
  const old = before.disk;
  if (!old || !disk) return [];
  return [
    disk.acceptedEpoch !== old.acceptedEpoch && `accepted ${disk.acceptedEpoch}`,
    disk.currentEpoch !== old.currentEpoch && `current ${disk.currentEpoch}`,
    ...(before.replica && replica
      ? fileChanges(before.replica, replica)
      : [disk.zxid !== old.zxid && `zxid ${zxidText(disk.zxid)}`]),
  ].filter((change) => change !== false);
}

function factsOf(server: TraceServer): Record<string, string> {
  const { state, recvset, outOfElection, phase, epoch, disk, replica, config, pending } = server;
  const inEpoch = epoch === undefined ? '' : `, epoch ${epoch}`;
  return {
    ...(state !== 'DOWN' && { vote: voteText(server) }),
    ...(server.deaf && { receiver: 'its thread has died' }),
    ...(recvset && { recvset: tallyText(recvset, server) }),
    ...(outOfElection && { outofelection: tallyText(outOfElection, server) }),
    ...(phase && { handshake: `${PHASES.get(phase) ?? phase}${inEpoch}` }),
    ...(oracleText(server) && { oracle: oracleText(server) }),
    ...(config && { config: configText(config) }),
    ...(pending && { pending: configText(pending) }),
    ...(disk && {
      epochs: `current ${disk.currentEpoch}, accepted ${disk.acceptedEpoch}`,
      ...(replica ? replicaFacts(server, replica) : { history: historyText(disk, server.lastZxid) }),
    }),
  };
}

function voteText({ leader, zxid, peerEpoch }: TraceServer): string {
  if (leader === null || zxid === undefined) return idText(leader);
  return `${leader} (zxid ${zxidText(zxid)}, epoch ${peerEpoch ?? '-'})`;
}

/** `1→3` is 1's vote for 3. An entry is spelt out where that alone could mislead about whether it agrees. */
function tallyText(tally: readonly TraceMessage[], self: TraceServer): string {
  const entries = tally.map(({ from, leader, state, zxid, peerEpoch, round }) => {
    const isOtherVote = leader === self.leader && (zxid !== self.zxid || peerEpoch !== self.peerEpoch);
    const isPlain = state === 'LOOKING' && round === self.round && !isOtherVote;
    const detail = ` (${state}, zxid ${zxidText(zxid)}, epoch ${peerEpoch ?? '-'}, round ${round})`;
    return `${from}→${idText(leader)}${isPlain ? '' : detail}`;
  });
  return entries.join(', ') || 'empty';
}

function historyText({ zxid, base, writes }: NonNullable<TraceServer['disk']>, lastZxid = zxid): string {
  const last = writes.slice(-WRITES_SHOWN).map(zxidText);
  const log = [`up to ${zxidText(base)}`, ...(writes.length > WRITES_SHOWN ? ['…'] : []), ...last].join(', ');
  const snapshot = zxid === (writes.at(-1) ?? base) ? '' : `; snapshot ${zxidText(zxid)}`;
  return `${log}${snapshot}${lastZxid === zxid ? '' : `; ${zxidText(lastZxid)} in memory`}`;
}
