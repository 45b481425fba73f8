// What a scenario can say of a server or a message. Each fact has one spelling, so facts compare as text.
import type { Conditions } from '../../../../spec/cluster/setup.js';
import type { MembershipChange } from '../../../../spec/membership/change.js';
import { sortIds } from '../../../../spec/server/ensemble.js';
import { describeZxid, zxidFromHex, zxidToHex } from '../../../../spec/server/zxid.js';
import { encodeConfiguration } from '../../../documents/encode.js';
import type {
  TraceConfiguration,
  TraceHost,
  TraceMessage,
  TraceServer,
} from '../../../documents/trace-schema.js';
import { type Line, quoted } from './line.js';

export const NO_CHANGE = 'this needs a change of membership: add "next-servers" or "next-voters"';

export const NO_RESTARTS = `${NO_CHANGE}; or an upgrade: add "next-rules"`;

export const NO_ORACLE = 'this needs the line "oracle"';

export const NOT_TCP = 'this needs the line "network tcp"';

export const NOT_REPLICATED = 'this needs the line "until replicated"';

export const NONE = 'none';
const STATES = ['looking', 'following', 'leading', 'observing'];
// biome-ignore format: a leader's phases, then a learner's
const PHASES = [
  'epoch-reports', 'epoch-acks', 'new-leader-acks', 'established',
  'connecting', 'reported', 'accepted', 'repeated', 'acked', 'syncing', 'serving', 'refused', 'orphaned',
];

type Facts = Readonly<Record<string, string | undefined>>;
type Reader = (line: Line, word: string) => string;

const number: Reader = (line, word) => String(line.integer('a whole number', word));
const zxid: Reader = (line, word) => describeZxid(line.zxid(word));
const zxids: Reader = (line, word) => factList(word.split(',').map((item) => zxid(line, item)));
const members: Reader = (line, word) =>
  idList(sortIds(line.distinct(word.split(',').map((id) => line.integer('a server id', id)))));
const tally: Reader = (line, word) => tallyText(readVotes(line, word).sort((a, b) => a.from - b.from));

function readVotes(line: Line, word: string): { from: number; leader: number }[] {
  return word.split(',').map((entry) => {
    const pair = entry.split(':');
    if (pair.length !== 2) line.fail(`expected SENDER:CANDIDATE, not ${quoted(entry)}`);
    return { from: line.integer('a server id', pair[0]), leader: line.integer('a server id', pair[1]) };
  });
}

const MESSAGE_READERS = { vote: number, zxid, epoch: number, round: number, config: zxid };
const CONFIG_READERS = {
  config: zxid,
  voters: members,
  observers: members,
  pending: zxid,
  'pending-voters': members,
  'pending-observers': members,
};
const REPLICA_READERS = {
  log: zxids,
  snapshot: zxid,
  'snapshot-writes': zxids,
  memory: zxids,
  'memory-zxid': zxid,
  'committed-log': zxids,
};
const yesOrNo: Reader = (line, word) => line.choice('answer', ['yes', 'no'], word);
const ORACLE_READERS = { granted: yesOrNo, 'need-oracle': yesOrNo };
const SERVER_READERS = {
  round: number,
  vote: number,
  'vote-zxid': zxid,
  'vote-epoch': number,
  tally,
  'out-of-election': tally,
  phase: (line, word) => line.choice('phase', PHASES, word),
  epoch: number,
  'accepted-epoch': number,
  zxid,
  writes: zxids,
  recvqueue: (line, word) => tallyText(readVotes(line, word)),
  ...CONFIG_READERS,
  ...REPLICA_READERS,
  ...ORACLE_READERS,
} satisfies Record<string, Reader>;

export type MessageFacts = Record<'state' | keyof typeof MESSAGE_READERS, string>;
export type ServerFacts = Record<'state' | keyof typeof SERVER_READERS, string>;

export function readMessageFacts(line: Line): Partial<MessageFacts> {
  return readFacts(line, STATES, MESSAGE_READERS);
}

export function readServerFacts(
  line: Line,
  { ensemble, change, network, until }: Conditions,
): Partial<ServerFacts> {
  const facts = readFacts(line, [...STATES, 'down'], SERVER_READERS);
  if (!change && Object.keys(facts).some((name) => name in CONFIG_READERS)) line.fail(NO_CHANGE);
  if (until !== 'replicated' && Object.keys(facts).some((name) => name in REPLICA_READERS))
    line.fail(NOT_REPLICATED);
  if (!ensemble.oracle && Object.keys(facts).some((name) => name in ORACLE_READERS)) line.fail(NO_ORACLE);
  if (network !== 'tcp' && 'recvqueue' in facts) line.fail(NOT_TCP);
  return facts;
}

/** An optional state, and then options. */
function readFacts(
  line: Line,
  states: readonly string[],
  readers: Record<string, Reader>,
): Record<string, string> {
  const facts: Record<string, string> = {};
  if (line.peek()) facts.state = line.choice('state', states).toUpperCase();
  for (const [name, word = ''] of Object.entries(line.takeOptions(Object.keys(readers)))) {
    facts[name] = word === NONE || word === '-' ? NONE : readers[name](line, word);
  }
  return facts;
}

/** A sender only ever takes a newer configuration, so the version says which one it sent. */
export function messageFacts({ state, leader, zxid, peerEpoch, round, config }: TraceMessage): MessageFacts {
  const vote = { vote: text(leader), zxid: zxidText(zxid), epoch: text(peerEpoch), round: text(round) };
  return { state, ...vote, config: zxidText(config?.version) };
}

/** The facts that tell a message from all others on its link. */
export function messageText(message: TraceMessage, hasChange: boolean): string {
  const { config, ...facts } = messageFacts(message);
  return factsText(hasChange ? { ...facts, config } : facts);
}

/** As `readWholeMessage` reads it. */
export function wholeMessageText(message: TraceMessage): string {
  const { config } = message;
  const listed = config && factsText({ voters: idList(config.voters), observers: idList(config.observers) });
  return listed ? `${messageText(message, true)} ${listed}` : messageText(message, false);
}

/** The message that has exactly these facts, all of which must be given. */
export function readWholeMessage(line: Line, from: number, change?: MembershipChange): TraceMessage {
  const readers = { ...MESSAGE_READERS, voters: members, observers: members };
  const { state, vote, zxid, epoch, round, ...carried } = readFacts(line, STATES, readers);
  if (!state || !vote || !zxid || !epoch || !round || round === NONE)
    line.fail('a made-up message needs its state, vote=, zxid=, epoch= and round=');
  return {
    from,
    state: state as TraceMessage['state'],
    leader: vote === NONE ? null : Number(vote),
    zxid: zxid === NONE ? null : zxidToHex(line.zxid(zxid)),
    peerEpoch: epoch === NONE ? null : Number(epoch),
    round: Number(round),
    ...(Object.values(carried).some((fact) => fact !== NONE) && {
      config: carriedConfig(line, carried, change),
    }),
  };
}

/** With the members of one of the scenario's two ensembles, it has that one's groups too. */
function carriedConfig(
  line: Line,
  { config = NONE, voters = NONE, observers = NONE }: Record<string, string>,
  change?: MembershipChange,
): TraceConfiguration {
  if (!change) line.fail(NO_CHANGE);
  if (config === NONE || voters === NONE) line.fail('a made-up configuration needs config= and voters=');
  const ids = (list: string): number[] => (list === NONE ? [] : list.split(',').map(Number));
  line.distinct([...ids(voters), ...ids(observers)]);
  const known = [change.to, change.from].find(
    (ensemble) => idList(ensemble.voters) === voters && idList(ensemble.observers) === observers,
  );
  const ensemble = known ?? { voters: ids(voters), observers: ids(observers) };
  return encodeConfiguration({ version: line.zxid(config), ensemble });
}

export function serverFacts(server: TraceServer, host?: TraceHost): ServerFacts {
  const { log, snapshot, memory, committedLog } = server.replica ?? {};
  return {
    state: server.state,
    round: text(server.round),
    vote: text(server.leader),
    'vote-zxid': zxidText(server.zxid),
    'vote-epoch': text(server.peerEpoch),
    tally: tallyText(server.recvset ?? []),
    'out-of-election': tallyText(server.outOfElection ?? []),
    phase: text(server.phase),
    epoch: text(server.disk?.currentEpoch),
    'accepted-epoch': text(server.disk?.acceptedEpoch),
    zxid: zxidText(server.disk?.zxid),
    writes: zxidList(server.disk?.writes),
    log: zxidList(log),
    snapshot: zxidText(snapshot?.zxid),
    'snapshot-writes': zxidList(snapshot?.writes),
    memory: zxidList(memory),
    'memory-zxid': zxidText(memory && (server.lastZxid ?? server.disk?.zxid)),
    'committed-log': zxidList(committedLog),
    recvqueue: tallyText(host?.recvqueue ?? []),
    config: zxidText(server.config?.version),
    voters: idList(server.config?.voters),
    observers: idList(server.config?.observers),
    pending: zxidText(server.pending?.version),
    'pending-voters': idList(server.pending?.voters),
    'pending-observers': idList(server.pending?.observers),
    granted: server.granted ? 'yes' : 'no',
    'need-oracle': server.needOracle === false ? 'no' : 'yes',
  };
}

/** Facts as a scenario spells them, such as `LOOKING vote=3 round=1`. */
export function factsText(facts: Facts): string {
  return Object.entries(facts)
    .map(([name, value]) => (name === 'state' ? value : `${name}=${value}`))
    .join(' ');
}

/** The actual value of each wanted fact that is not as wanted, as text. It is empty if all are as wanted. */
export function differingFacts(actual: Facts, wanted: Facts): string {
  const differing = Object.entries(actual).filter(
    ([name, value]) => name in wanted && wanted[name] !== value,
  );
  return factsText(Object.fromEntries(differing));
}

export function factList(items: readonly string[]): string {
  return items.join(',') || NONE;
}

function idList(ids: readonly number[] = []): string {
  return factList(ids.map(String));
}

function zxidList(hexes: readonly string[] = []): string {
  return factList(hexes.map(zxidText));
}

function tallyText(votes: readonly Pick<TraceMessage, 'from' | 'leader'>[]): string {
  return factList(votes.map(({ from, leader }) => `${from}:${text(leader)}`));
}

function zxidText(hex: string | null | undefined): string {
  return hex ? describeZxid(zxidFromHex(hex)) : NONE;
}

function text(value: string | number | null | undefined): string {
  return String(value ?? NONE);
}
