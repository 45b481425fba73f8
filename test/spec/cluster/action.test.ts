import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ACTION_NAMES, ACTIONS } from '../../../spec/cluster/action.js';
import { movesOf } from '../../../spec/cluster/cluster.js';
import { begin } from '../../../spec/cluster/start.js';
import { releaseRuleSet } from '../../../spec/releases/releases.js';
import { TODAY } from '../../../spec/releases/rule-set.js';
import { scenarioStart } from '../../../src/features/scenario/scenario-start.js';
import { dice, randomWalk } from '../../support/random-walk.js';
import { source } from '../../support/story.js';

/** A start, and the parts of the spec that it has besides the server and the handshake. */
const STARTS = {
  'servers 3': [],
  'rules 3.8.0; disk 1 zxid=1.1; disk 2 3 zxid=1.2': [],
  'rules 3.8.0; until replicated; established 3; write; read-packet 1 2; log 1; give-up 1 2': ['replication'],
  'until replicated; established 3; write; read-packet 1 2; log 1 2; read-ack 1 -> 3; read-ack 2 -> 3': [
    'replication',
  ],
  'network tcp': ['tcp'],
  'servers 2; oracle any; established 2; crash 1; grant 2': ['oracle'],
  'servers 2; oracle any; established 2; crash 1; grant 2; drop-follower': ['oracle'],
  'servers 2; oracle; until elected; start all; settle': ['oracle'],
  'next-voters 1 2 4; established 3; disk all zxid=1.1': ['reconfig'],
  'next-voters 1 2; established 3': ['reconfig'],
  'servers 2; next-voters 2 3; rolling; established 2': ['rolling'],
};

function* enabledMoves(commands) {
  const ruleSet = releaseRuleSet(/rules ([\d.]+)/.exec(commands)?.[1] ?? TODAY.name);
  const start = scenarioStart(source(commands), ruleSet);
  const from = begin(start, ruleSet).cluster;
  for (const throws of fc.sample(dice(150), { seed: 1, numRuns: 4 })) {
    const { setup, transitions } = randomWalk(start, ruleSet, throws, { from });
    for (const { before } of transitions)
      for (const server of before.servers)
        for (const move of movesOf(before, server, setup)) yield { ...move, state: server.view.state };
  }
}

test('the table of actions is true of every move that the spec enables', () => {
  const seen = new Set();
  const wrong = new Set();
  for (const [commands, parts] of Object.entries(STARTS)) {
    for (const { action, fault, state } of enabledMoves(commands)) {
      const { part, budget, hasMessage = false, ends, byLeader } = ACTIONS[action.action];
      const truths = {
        part: ['server', 'handshake', ...parts].includes(part),
        budget: fault === budget || (action.action === 'give-up' && fault === undefined),
        hasMessage: hasMessage === (action.message !== undefined),
        ends: part !== 'tcp' || Boolean(ends) === (action.peer !== undefined || action.action === 'receive'),
        byLeader: !byLeader || state === 'LEADING',
      };
      seen.add(action.action);
      for (const [fact, isTrue] of Object.entries(truths))
        if (!isTrue) wrong.add(`${action.action}: ${fact}`);
    }
  }
  expect([...wrong]).toEqual([]);
  // `resume` sets up a start state, and is never a move.
  expect(ACTION_NAMES.filter((name) => !seen.has(name))).toEqual(['resume']);
});
