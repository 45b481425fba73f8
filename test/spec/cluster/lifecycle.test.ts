import { expect, test } from 'vitest';
import { perform } from '../../../spec/cluster/cluster.js';
import { begin } from '../../../spec/cluster/start.js';
import { HANDSHAKE_PROPERTIES } from '../../../spec/properties/handshake.js';
import { TODAY } from '../../../spec/releases/rule-set.js';
import { makeDisk } from '../../../spec/server/disk.js';
import { makeZxid } from '../../../spec/server/zxid.js';
import { witnessedBy } from '../../../src/ensemble/model/witnessed-by.js';
import { scenarioStart } from '../../../src/features/scenario/scenario-start.js';
import { source, story } from '../../support/story.js';

function violations(commands) {
  const { transitions, setup } = story(commands);
  return HANDSHAKE_PROPERTIES.filter(
    (property) =>
      property.kind === 'always' && transitions.some((step) => witnessedBy(property, step, setup)),
  ).map(({ name }) => name);
}

test('a crash keeps the disk, and loses the round and the zxid that was only in memory', () => {
  const before = story('disk all zxid=1.5; established 3 epoch=2; give-up 3').view(3);
  const after = story('disk all zxid=1.5; established 3 epoch=2; give-up 3; crash 3; start 3').view(3);
  expect([before.round, before.proposal.zxid]).toEqual([2, makeZxid(2, 0)]);
  expect([after.round, after.proposal.zxid]).toEqual([1, makeZxid(1, 5)]);
  expect(after.disk).toEqual(before.disk);
});

test.each(['zxid=2.1 epoch=1', 'epoch=2 accepted-epoch=1'])('a disk with %s does not boot', (disk) => {
  const { event, cluster } = story(`disk 1 ${disk}; start 1`);
  expect([event.kind, cluster.inFlight]).toEqual(['boot-refused', []]);
});

test('a wipe stops the server and empties its disk', () => {
  const { view } = story('disk all zxid=1.5; established 3; wipe 1');
  expect([view(1).state, view(1).disk]).toEqual(['DOWN', makeDisk(0n)]);
});

test('a wiped server is refilled by a sitting leader', () => {
  const refilled = 'established 3; write; settle; wipe 1; start 1; settle';
  expect(story(refilled).disk(1)).toEqual(story(refilled).disk(3));
  expect(violations(refilled)).toEqual([]);
});

test('a wipe loses a committed write where a crash does not', () => {
  const lose = (fault) =>
    `established 3; write; log 1 3; ack-write 1 3; crash 3; ${fault} 1; start 1; settle`;
  expect(violations(lose('wipe'))).toEqual(['established-has-history']);
  expect(violations(lose('crash'))).toEqual([]);
});

test('a wipe lets an epoch be established twice', () => {
  expect(violations('start 2 3; settle; crash 3; wipe 2; start 1 2; settle')).toEqual([
    'one-leader-per-epoch',
  ]);
});

test('a server that is LOOKING or down has nothing to give up', () => {
  expect(() => story('start 1; give-up 1')).toThrow('1 cannot give-up');
  expect(() => story('give-up 1')).toThrow('1 cannot give-up');
});

test('each fault is charged to its budget, but noticing the lost leader is free', () => {
  const { cluster } = story('established 3; write; give-up 1 2; crash 1; wipe 1');
  expect(cluster.spent).toEqual({ crashes: 1, giveUps: 2, writes: 1, wipes: 1 });
  const lost = story('established 3; down 3; give-up 1');
  expect([lost.event.free, lost.cluster.spent.giveUps]).toEqual([true, 0]);
});

test('the past can be assumed only at the start, once, and under one leader', () => {
  const resume = (commands, server, peer) => {
    const { cluster, setup } = story(commands);
    return perform(cluster, { action: 'resume', server, peer }, setup) !== null;
  };
  expect(resume('resume 1 leader=3', 2, 3)).toBe(true);
  expect(resume('resume 1 leader=3', 2, 2)).toBe(false);
  expect(resume('resume 1 leader=3', 1, 3)).toBe(false);
  expect(resume('start 1', 2, 3)).toBe(false);
  expect(story('established 3 epoch=2').cluster.history.established).toMatchObject([{ epoch: 2, leader: 3 }]);
});

test('with no handshake, a decided server has no session and writes no epoch', () => {
  const { view } = story('until elected; start all; settle');
  expect(view(3)).toMatchObject({ state: 'LEADING', session: null, disk: makeDisk(0n) });
});

test("begin takes a start's steps free of charge, and refuses one that is impossible", () => {
  const start = scenarioStart(source('established 3; crash 3'), TODAY);
  const { cluster } = begin(start, TODAY);
  expect(cluster.servers.map(({ view }) => view.state)).toEqual(['FOLLOWING', 'FOLLOWING', 'DOWN']);
  expect(cluster.spent.crashes).toBe(0);
  expect(() => begin({ ...start, prefix: start.prefix.slice(-1) }, TODAY)).toThrow('impossible crash');
});
