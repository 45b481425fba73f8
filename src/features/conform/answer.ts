// What the driver reports after a step: `Server.report` in driver/Server.java.

import type { Configuration } from '../../../spec/server/configuration.js';
import type { Server } from '../../../spec/server/server.js';
import { type Envelope, NOBODY, type Vote } from '../../../spec/server/vote.js';
import { describeZxid } from '../../../spec/server/zxid.js';

/** What a run has beyond one fixed ensemble whose messages are handled whole. */
export type Mode = 'tcp' | 'rolling' | 'reconfig';

/** `Long.MIN_VALUE`. As a number it would be printed rounded. */
const EMPTY = String(BigInt(NOBODY));

/** How the class and the spec differ after a step, in words. */
export interface Difference {
  readonly what: string;
  readonly spec: string;
  readonly jar: string;
}

function long(value: number): string {
  return value === NOBODY ? EMPTY : String(value);
}

export function voteWords({ leader, zxid, round, peerEpoch }: Vote): string {
  return `${long(leader)} ${zxid} ${round} ${long(peerEpoch)}`;
}

export function expectedAnswer(
  { view, ballots }: Server,
  sent: readonly Envelope[],
  mode?: Mode,
  queued = 0,
): string {
  const { state, round, proposal, currentVote } = view;
  const proposed =
    state === 'LOOKING' ? `${long(proposal.leader)} ${proposal.zxid} ${long(proposal.peerEpoch)}` : '';
  const mail = sent
    .toSorted((a, b) => a.to - b.to)
    .map(
      ({ to, message }) =>
        `${to} ${message.state} ${voteWords(message)}${message.config ? ` ${configWord(message.config)}` : ''},`,
    );
  return [
    ...[state, round, ballots.wait === 'finalizing', proposed, voteWords(currentVote), mail.join('')],
    ...(mode === 'tcp' || mode === 'reconfig' ? [queued] : []),
    ...(mode === 'reconfig' ? [view.disk.config, view.disk.pending].map(configWord) : []),
  ].join('|');
}

function configWord(config: Configuration | undefined): string {
  if (!config) return '-';
  return `${config.version}/${config.ensemble.voters.join('+')}/${config.ensemble.observers.join('+')}`;
}

const FIELDS: readonly [what: string, describe: (field: string) => string][] = [
  ['state', String],
  ['round', String],
  ['finalize wait', (field) => (field === 'true' ? 'waiting' : 'not waiting')],
  [
    'proposal',
    (field) => (field === '' ? 'none' : describeVote(field.split(' '), ['leader', 'zxid', 'peerEpoch'])),
  ],
  ['current vote', (field) => describeVote(field.split(' '))],
  ['sent', describeMail],
  ['length of recvqueue', String],
  ['configuration', describeConfig],
  ['pending configuration', describeConfig],
];

/** Of the answer to a leader's call of `QuorumOracleMaj`. */
const ORACLE_FIELDS: typeof FIELDS = [
  ['kind of answer', String],
  ['needOracle', String],
  ['quorum of itself alone', String],
  ['overrideQuorumDecision', String],
];

export function differencesBetween(expected: string, actual: string): Difference[] {
  if (actual.startsWith('threw '))
    return [{ what: 'exception', spec: 'none', jar: actual.slice('threw '.length) }];
  const [spec, jar] = [expected.split('|'), actual.split('|')];
  return (spec[0] === 'oracle' ? ORACLE_FIELDS : FIELDS).flatMap(([what, describe], at) =>
    spec[at] === jar[at] ? [] : [{ what, spec: describe(spec[at]), jar: describe(jar[at]) }],
  );
}

function describeMail(field: string): string {
  const recipients = new Map<string, string[]>();
  for (const envelope of field.split(',').slice(0, -1)) {
    const [to, state, ...vote] = envelope.split(' ');
    const message = `${state} ${describeVote(vote)}${vote[4] ? ` with ${describeConfig(vote[4])}` : ''}`;
    recipients.set(message, [...(recipients.get(message) ?? []), to]);
  }
  return [...recipients].map(([message, to]) => `${message} to ${to.join(', ')}`).join('; ') || 'nothing';
}

function describeConfig(word: string): string {
  if (word === '-') return 'none';
  const [version, voters, observers] = word.replaceAll('+', ', ').split('/');
  return `version ${describeZxid(BigInt(version))} of voters {${voters}}${observers && ` and observers {${observers}}`}`;
}

function describeVote(words: readonly string[], names = ['leader', 'zxid', 'round', 'peerEpoch']): string {
  const values = words.map((word, at) =>
    word === EMPTY ? '-' : names[at] === 'zxid' ? describeZxid(BigInt(word)) : word,
  );
  return `(${names.map((name, at) => `${name} ${values[at]}`).join(', ')})`;
}
