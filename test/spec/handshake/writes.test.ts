import { expect, test } from 'vitest';
import { LAST_COUNTER, makeZxid } from '../../../spec/server/zxid.js';
import { story } from '../../support/story.js';

const PROPOSED = 'established 3 epoch=4; write';
const zxids = (writes) => writes.map(({ zxid }) => zxid);

test('only an established leader takes a write', () => {
  expect(() => story('start all; deliver all; finalize all; report-epoch all; write')).toThrow(
    'no server can',
  );
  expect(() => story('established 3; write 1')).toThrow('1 cannot write');
});

test('the first write of an epoch has counter 1, and is on no disk yet', () => {
  const { event, disk } = story(`disk all zxid=3.9; ${PROPOSED}`);
  expect(event).toEqual({ kind: 'proposed', zxid: '0x400000001' });
  expect(disk(3).log.writes).toEqual([]);
});

test('a server acks only what it has logged', () => {
  expect(() => story(`${PROPOSED}; ack-write 1`)).toThrow('1 cannot ack-write');
});

test('a quorum of acks commits, and the leader need not be in it', () => {
  const one = `${PROPOSED}; log 1 2; ack-write 1`;
  expect(story(one).cluster.history.committed).toEqual([]);
  const { event, cluster, disk } = story(`${one} 2`);
  expect(event).toEqual({ kind: 'committed', zxid: '0x400000001', quorum: [1, 2] });
  expect(cluster.history.committed).toEqual([{ zxid: makeZxid(4, 1), by: 3 }]);
  expect(disk(3).log.writes).toEqual([]);
});

test('writes are logged, acked and committed in order', () => {
  const { events } = story(`${PROPOSED}; write; log 1 3; log 1 3; ack-write 1; ack-write 1 3; ack-write 3`);
  expect(events.slice(-4).map(({ kind, zxid }) => `${kind} ${zxid}`)).toEqual([
    'write-acked 0x400000001',
    'write-acked 0x400000002',
    'committed 0x400000001',
    'committed 0x400000002',
  ]);
});

test('a follower that is behind catches up before it logs a proposal', () => {
  const behind = `disk 1 zxid=4.1; disk 2 3 zxid=4.7; ${PROPOSED}; log 1`;
  expect(story(behind).disk(1).zxid).toBe(makeZxid(4, 7));
  expect(story(`${behind}; log 1`).disk(1).zxid).toBe(makeZxid(4, 8));
});

test('an observer is sent a write only once it is committed, and never acks', () => {
  expect(() => story(`observers 4; ${PROPOSED}; log 4`)).toThrow('4 cannot log');
  const { transitions, disk } = story(`observers 4; ${PROPOSED}; settle`);
  expect(zxids(disk(4).log.writes)).toEqual([makeZxid(4, 1)]);
  expect(transitions.filter(({ action }) => action.action === 'ack-write' && action.server === 4)).toEqual(
    [],
  );
});

test('a follower that joins while a write is outstanding can complete its quorum', () => {
  const joined = story(`servers 5; ${PROPOSED}; crash 1; start 1; deliver all; crash 4 5; settle`);
  expect(joined.events.find(({ kind }) => kind === 'committed').quorum).toEqual([1, 2, 3]);
});

test('a write that a surviving follower logged is kept, although it was never committed', () => {
  const { view, disk } = story(`${PROPOSED}; log 1; crash 3; settle; start 3; settle`);
  expect(view(1).state).toBe('LEADING');
  for (const id of [1, 2, 3]) expect(zxids(disk(id).log.writes)).toEqual([makeZxid(4, 1)]);
});

test('a write that only the lost leader logged is replaced when it rejoins', () => {
  const { disk } = story(`${PROPOSED}; log 3; crash 3; settle; write; settle; start 3; settle`);
  expect(disk(3).log.writes).toEqual([{ zxid: makeZxid(5, 1), by: 2 }]);
});

test('the leader steps down rather than use the last counter', () => {
  const last = `disk all zxid=4.${LAST_COUNTER - 2}; ${PROPOSED}`;
  expect(story(last).event).toEqual({ kind: 'proposed', zxid: '0x4fffffffe' });
  const { event, view, transitions } = story(`${last}; write`);
  expect([event.kind, view(3).state, view(3).round]).toEqual(['rolled-over', 'LOOKING', 2]);
  expect(transitions.at(-1).step.sent).toHaveLength(3);
  expect(story(`${last}; write; settle; write`).event.zxid).toBe('0x500000001');
});
