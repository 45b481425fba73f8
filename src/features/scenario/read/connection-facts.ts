// What a scenario can say of the `tcp` network. A message in a queue is named by whom it votes for.
import type { TraceHost, TraceMessage } from '../../../documents/trace-schema.js';
import { factList, NONE } from './facts.js';
import type { Line } from './line.js';

const SOCKETS = ['none', 'open', 'dead', 'looped'];

/** An empty vote has a word of its own, since `none` is an empty queue. */
const NOBODY = 'nobody';

function candidates(line: Line, word: string): string {
  if (word === NONE || word === '-') return NONE;
  const read = (item: string): string => (item === NOBODY ? item : String(line.integer('a server id', item)));
  return factList(word.split(',').map(read));
}

const LINK_READERS = {
  socket: (line: Line, word: string) => line.choice('socket', SOCKETS, word),
  dialling: (line: Line, word: string) => line.choice('answer', ['yes', 'no'], word),
  queue: candidates,
  wire: candidates,
  last: candidates,
};

export type LinkFacts = Record<keyof typeof LINK_READERS, string>;

export function readLinkFacts(line: Line): Partial<LinkFacts> {
  const names = Object.keys(LINK_READERS) as (keyof LinkFacts)[];
  const given = Object.entries(line.takeOptions(names)) as [keyof LinkFacts, string][];
  if (given.length === 0) line.fail(`what to expect of the link is missing: ${names.join('=, ')}=`);
  return Object.fromEntries(given.map(([name, word]) => [name, LINK_READERS[name](line, word)]));
}

export function linkFacts(host: TraceHost | undefined, to: number): LinkFacts {
  const { socket = 'none', dialling, queue, wire, last } = host?.links.find((link) => link.to === to) ?? {};
  const votes = (messages: readonly TraceMessage[] = []): string =>
    factList(messages.map(({ leader }) => String(leader ?? NOBODY)));
  return {
    socket,
    dialling: dialling ? 'yes' : 'no',
    queue: votes(queue),
    wire: votes(wire),
    last: votes(last && [last]),
  };
}
