import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { settle, startOfCalm } from '../../../spec/calm/settle.js';
import { ELECTION_PROPERTIES } from '../../../spec/properties/election.js';
import { HANDSHAKE_PROPERTIES } from '../../../spec/properties/handshake.js';
import { TODAY } from '../../../spec/releases/rule-set.js';
import { isEstablished } from '../../../spec/server/roles.js';
import { isRunning } from '../../../spec/server/server.js';
import { witnessedBy } from '../../../src/ensemble/model/witnessed-by.js';
import { scenarioStart } from '../../../src/features/scenario/scenario-start.js';
import { dice, randomWalk } from '../../support/random-walk.js';
import { source, story } from '../../support/story.js';

const cycleOf = ({ transitions, loop }) => transitions.slice(loop).map(({ step }) => step.event);

function calm(commands, rules = undefined) {
  const { cluster, setup, reach } = story(commands, rules);
  return settle(cluster, setup, reach);
}

describe.each(['any', 'fifo'])('on %s', (network) => {
  test.each([
    ['a cold start', 'start all'],
    ['a lost leader', 'established 3; crash 3'],
    ['a restart of the leader that no follower has noticed', 'established 3; crash 3; start 3'],
    ['a leader whose followers have both left', 'established 3; give-up 1 2'],
    ['an outstanding write', 'established 3; write'],
    ['a lost leader with an observer', 'observers 4; established 3; crash 3'],
    ['a minority that is cut off and down', 'established 3; partition 1; crash 1'],
  ])('%s settles', (_, commands) => {
    const { end, cluster } = calm(`network ${network}; ${commands}`);
    const running = cluster.servers.map(({ view }) => view).filter(isRunning);
    expect(end).toBe('settled');
    expect(running.filter(isEstablished)).toHaveLength(1);
    expect(new Set(running.map(({ proposal, disk }) => `${proposal.leader} ${disk.currentEpoch}`)).size).toBe(
      1,
    );
  });

  test.each([
    ['one of three', 'start 1'],
    ['a leader that has lost its quorum', 'established 3; crash 1 2'],
    ['three that are cut off from each other', 'established 3; partition 1 | 2 | 3'],
  ])('%s ends stuck and LOOKING', (_, commands) => {
    const { end, cluster } = calm(`network ${network}; ${commands}`);
    expect(end).toBe('stuck');
    expect(cluster.servers.filter(({ view }) => isRunning(view) && view.state !== 'LOOKING')).toEqual([]);
  });
});

test('a settled ensemble takes no step', () => {
  expect(calm('established 3')).toMatchObject({ end: 'settled', transitions: [] });
});

test('resends make up for lost messages', () => {
  const { cluster, setup } = story('start all');
  const { end, transitions } = settle(startOfCalm(cluster, setup), setup);
  expect([end, transitions[0].action.action]).toEqual(['settled', 'timeout']);
});

test('with no resends, lost messages leave it stuck', () => {
  expect(calm('start all; drop all', { ...TODAY.rules, resendsOnTimeout: () => false }).end).toBe('stuck');
});

test('a server that refuses the epoch of a sitting leader cycles, as in ZOOKEEPER-4040', () => {
  const run = calm('established 2 epoch=2 followers=1; disk 3 epoch=1 accepted-epoch=3; start 3');
  expect(run.end).toBe('cycle');
  expect(cycleOf(run)).toContainEqual({ kind: 'epoch-answered', epoch: 2, result: 'refused' });
});

test('a cycle is found although its rounds and epochs rise', () => {
  const run = calm('start all', { ...TODAY.rules, newLeaderQuorum: () => false });
  expect(run.end).toBe('cycle');
  expect(cycleOf(run)).toContainEqual(expect.objectContaining({ kind: 'epoch-reported', result: 'fixed' }));
});

test('votes that chase each other are a cycle, as in ZOOKEEPER-1419', () => {
  const run = calm('rules 3.4.3; disk 1 epoch=2; disk 2 epoch=1; start 1 2');
  expect(run.end).toBe('cycle');
  expect(new Set(cycleOf(run).map(({ kind }) => kind))).toEqual(new Set(['counted']));
});

test("a voter's timers fire while it and an observer of a higher round answer each other", () => {
  expect(calm('observers 4; established 3; crash 1 2 3; give-up 4; start 1 2').end).toBe('settled');
});

test("on today's rules, random runs with no wipe are safe, and end on one history or in the cycle of 4040", () => {
  const start = scenarioStart(source('servers 3'), TODAY);
  const always = [...ELECTION_PROPERTIES, ...HANDSHAKE_PROPERTIES].filter(({ kind }) => kind === 'always');
  let commits = 0;
  const isSafeAndLive = fc.property(dice(150), (throws) => {
    const { setup, transitions, cluster } = randomWalk(start, TODAY, throws, { odds: { wipe: 0 } });
    const run = settle(startOfCalm(cluster, setup), setup);
    const steps = [...transitions, ...run.transitions];
    expect(always.filter((property) => steps.some((step) => witnessedBy(property, step, setup)))).toEqual([]);
    commits += run.cluster.history.committed.length;

    const running = run.cluster.servers.map(({ view }) => view).filter(isRunning);
    if (run.end === 'cycle') expect(cycleOf(run).map(({ result }) => result)).toContain('refused');
    else expect(run.end).toBe(running.length > 1 ? 'settled' : 'stuck');
    if (run.end === 'settled') for (const { disk } of running) expect(disk.log).toEqual(running[0].disk.log);
  });
  fc.assert(isSafeAndLive, { seed: 1, numRuns: 100, endOnFailure: true });
  expect(commits).toBeGreaterThan(100);
});
