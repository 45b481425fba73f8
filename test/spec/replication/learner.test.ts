import { describe, expect, test } from 'vitest';
import { story } from '../../support/story.js';
import { ahead, behind, failuresOf, read, rejoin, serving } from './openings.js';

describe('a sync', () => {
  // biome-ignore format: a table
  test.each([
    // What is so once NEWLEADER is read, the steps up to its ACK, and what is so once that is sent.
    ['3.4.9', 'log=1.1 snapshot=1.2 memory=1.1,1.2', 'store-epoch 1', 'log=1.1 committed-log=1.1'],
    ['3.6.2', 'log=1.1 snapshot=0 memory=1.1', 'store-epoch 1', 'log=1.1 memory=1.1'],
    ['3.8.0', 'log=1.1 snapshot=0 memory=1.1', 'store-epoch 1; log 1', 'log=1.1,1.2 memory=1.1'],
    ['3.9.2', 'log=1.1,1.2 snapshot=0 memory=1.1', 'store-epoch 1', 'memory=1.1'],
    ['3.9.3', 'log=1.1,1.2 snapshot=0 memory=1.1,1.2', 'store-epoch 1', 'committed-log=1.1'],
    ['3.9.4', 'log=1.1,1.2 snapshot=0 memory=1.1,1.2', 'store-epoch 1', 'committed-log=1.1,1.2'],
  ])('by DIFF in %s', async (release, atNewLeader, steps, atAck) => {
    const commands = `${behind(release)}; sync 1 diff; ${read(1, 4)}; expect 1 epoch=1 ${atNewLeader};
      ${steps}; ack-new-leader 1; expect 1 epoch=2 ${atAck};
      settle; expect 1 phase=serving memory=1.1,1.2; expect holds replicas-agree`;
    expect(await failuresOf(commands)).toEqual([]);
  });

  test.each([
    ['3.4.10', '1.2'],
    ['3.4.11', '1.1'],
  ])("in %s the first packet of a DIFF leaves memory's zxid at %s", async (release, zxid) => {
    const commands = `${behind(release)}; sync 1 diff; read-packet 1; expect 1 memory=1.1 memory-zxid=${zxid}`;
    expect(await failuresOf(commands)).toEqual([]);
  });

  test('a SNAP replaces memory at once, is stored at NEWLEADER, and leaves the log alone', async () => {
    const commands = `${behind('3.9.5')}; sync 1 snap; read-packet 1;
      expect 1 memory=1.1,1.2 committed-log=none snapshot=0;
      read-packet 1; expect 1 log=1.1 snapshot=1.2 snapshot-writes=1.1,1.2`;
    expect(await failuresOf(commands)).toEqual([]);
  });

  test('a TRUNC cuts the log and rebuilds memory', async () => {
    const commands = `${ahead('3.9.5')}; expect 1 memory=1.1,1.2; sync 1 trunc; read-packet 1;
      expect 1 log=1.1 memory=1.1 snapshot=0; read-packet 1; expect 1 snapshot=1.1`;
    expect(await failuresOf(commands)).toEqual([]);
  });

  test('a learner cannot give up between NEWLEADER and its currentEpoch', () => {
    expect(() => story(`${behind('3.9.5')}; sync 1; ${read(1, 4)}; give-up 1`)).toThrow('cannot give-up');
  });
});

describe('a give-up', () => {
  // biome-ignore format: a table
  test.each([
    ['3.4.9', 'log=1.1,1.2,1.3 memory=1.1,1.2,1.3'],
    ['3.4.11', 'log=1.1,1.2,1.3 memory=1.1'],
    ['3.6.2', 'log=1.1,1.2,1.3 memory=1.1,1.2'],
    ['3.8.0', 'log=1.1,1.2 memory=1.1,1.2; log-late 1; expect 1 log=1.1,1.2,1.3 memory=1.1,1.2'],
    ['3.9.3', 'log=1.1,1.2,1.3 memory=1.1,1.2,1.3'],
  ])('of a follower in %s, with one proposal logged and one queued', async (release, facts) => {
    const commands = `${serving(release)}; write; write; ${read(1, 2)}; log 1; give-up 1; expect 1 ${facts}`;
    expect(await failuresOf(commands)).toEqual([]);
  });

  test('that leaves a write to be logged late does not disturb the next election', async () => {
    const looking = `${serving('3.8.0')}; write; ${read(1, 1)}; crash 3; give-up 1; give-up 2; deliver all`;
    expect(await failuresOf(`${looking}; log-late 1; finalize 1; expect 1 FOLLOWING`)).toEqual([]);
  });

  test.each([
    ['3.4.11', '1.1'],
    ['3.8.0', '1.1,1.2'],
  ])('of a leader in %s logs its queue, and leaves %s in memory', async (release, memory) => {
    const commands = `${serving(release)}; write; give-up 3; expect 3 log=1.1,1.2 memory=${memory}`;
    expect(await failuresOf(commands)).toEqual([]);
  });

  test.each([
    ['3.4.6', '1.1'],
    ['3.4.7', '1.1,1.2'],
    ['3.6.2', '1.1,1.2'],
    ['3.6.3', '1.1'],
  ])('during a SNAP in %s leaves %s in memory', async (release, memory) => {
    const commands = `${behind(release)}; sync 1 snap; read-packet 1; give-up 1; expect 1 memory=${memory}`;
    expect(await failuresOf(commands)).toEqual([]);
  });
});

describe('the broadcast', () => {
  test('an ACK outlives its connection, and a commit is applied in a step of its own', async () => {
    const commands = `${serving('3.9.5')}; write; log 3; ack-write 3; read-packet 1; log 1; crash 1;
      expect committed none; read-old-ack 1 -> 3; expect committed 1.2; expect 3 memory=1.1;
      apply; expect 3 memory=1.1,1.2`;
    expect(await failuresOf(commands)).toEqual([]);
  });

  test('a write is committed and applied with neither the leader nor the reader having logged it', async () => {
    const commands = `servers 5; until replicated; disk all zxid=1.1; established 5; write;
      read-packet 1 2 3; log 1 2 3; read-ack 1 -> 5; read-ack 2 -> 5; read-ack 3 -> 5; apply; ${read(4, 2)};
      expect 4 log=1.1 memory=1.1,1.2; expect 5 log=1.1 memory=1.1,1.2`;
    expect(await failuresOf(commands)).toEqual([]);
  });

  test('a proposal that is outstanding goes into a sync with no COMMIT, and is logged after UPTODATE', async () => {
    const commands = `${serving('3.9.5')}; give-up 1; write; ${rejoin(1)}; sync 1; ${read(1, 3)};
      store-epoch 1; ack-new-leader 1; read-ack 1 -> 3; read-packet 1; expect 1 phase=serving log=1.1;
      log 1; expect 1 log=1.1,1.2 memory=1.1`;
    expect(await failuresOf(commands)).toEqual([]);
  });
});
