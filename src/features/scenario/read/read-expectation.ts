import type { Conditions } from '../../../../spec/cluster/setup.js';
import type { ServerId } from '../../../../spec/server/ensemble.js';
import { describeZxid } from '../../../../spec/server/zxid.js';
import { readLinkFacts } from './connection-facts.js';
import { factList, NOT_TCP, readServerFacts } from './facts.js';
import type { Line } from './line.js';
import type { Expectation } from './scenario.js';

const SUBJECTS = [
  'leader',
  'committed',
  'settled',
  'stuck',
  'cycle',
  'holds',
  'violated',
  'possible',
] as const;

export function readExpectation(line: Line, ids: readonly ServerId[], conditions: Conditions): Expectation {
  const kind = 'expect';
  const word = line.word('what to expect');
  if (/^-?\d/.test(word)) {
    const server = line.server(ids, word);
    if (line.accept('->')) {
      if (conditions.network !== 'tcp') line.fail(NOT_TCP);
      return { kind, about: 'link', from: server, to: line.server(ids), facts: readLinkFacts(line) };
    }
    const facts = readServerFacts(line, conditions);
    if (Object.keys(facts).length === 0) line.fail(`what to expect of server ${server} is missing`);
    return { kind, about: 'server', server, facts };
  }
  const subject = line.choice('expectation', SUBJECTS, word);
  switch (subject) {
    case 'leader':
      return line.accept('none')
        ? { kind, about: subject, server: null, facts: {} }
        : { kind, about: subject, server: line.server(ids), facts: readServerFacts(line, conditions) };
    case 'committed': {
      const zxids = line.accept('none') ? [] : line.rest('a zxid').map((zxid) => line.zxid(zxid));
      return { kind, about: subject, zxids: factList(zxids.sort((a, b) => Number(a - b)).map(describeZxid)) };
    }
    case 'settled':
    case 'stuck':
    case 'cycle':
      return { kind, about: 'end', end: subject };
    default:
      return { kind, about: 'property', verdict: subject, property: line.word('the name of a property') };
  }
}
