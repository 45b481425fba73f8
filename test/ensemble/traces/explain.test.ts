import { expect, test } from 'vitest';
import { play, randomWalk } from '../../render/stories.js';

const ELECTED = 'servers 3; start all; settle';
const OLD = 'servers 3; established 3 epoch=1';

// biome-ignore format: a table
const CASES = [
  ['servers 3; start 1', '1 starts, and proposes itself in round 1'],
  ['servers 3; observers 4; start 4', '4 starts, and asks the voters who leads'],
  ['servers 3; start all; deliver 3 -> 2', '2 adopts 3: same epoch, same zxid, higher id'],
  ['servers 3; disk 1 zxid=0.2; start all; deliver 1 -> 3', '3 adopts 1: same epoch, higher zxid'],
  ['servers 3; disk 1 epoch=2; start all; deliver 1 -> 3', '3 adopts 1: higher epoch'],
  ['servers 3; start all; deliver 1 -> 3', '3 keeps itself over 1: same epoch, same zxid, higher id'],
  ['servers 3; start all; deliver 3 -> 3', '3 counts its own vote for itself'],
  ['servers 3; start all; deliver 3 -> 1; deliver 1 -> 3 vote=3', "3 counts 1's vote for 3"],
  ['servers 3; start all; deliver 3 -> 1; deliver 3 -> 3; deliver 1 -> 3 vote=3', '3 has a quorum {1, 3} and waits'],
  ['servers 3; group 1: 1 2 3; weight 3 0; start all; deliver 3 -> 1', '1 keeps itself over 3: a server of weight 0 never wins'],
  ['servers 3; rules 3.4.3; disk 1 epoch=2; start all; deliver 2 -> 1', '1 adopts 2: these rules overrule the usual order of epoch, zxid and id'],
  [`${OLD}; give-up 1; crash 2; start 2; deliver 2 -> 1`, '1 ignores this: round 1 is behind its round 2; it answers with its vote for 1 in round 2'],
  [`${OLD}; give-up 1; crash 2; start 2; deliver 1 -> 2`, '2 joins round 2 and proposes itself over 1: same epoch, same zxid, higher id'],
  [`${OLD}; give-up 2; crash 1; start 1; deliver 2 -> 1`, '1 joins round 2 and adopts 2: same epoch, same zxid, higher id'],
  [`${OLD}; give-up 1; deliver 1 -> 2`, '2 has decided, and answers that it follows 3'],
  [`${OLD}; give-up 1; deliver 1 -> 3; deliver 3 -> 1`, '1 notes that 3 leads in round 1: not yet enough to decide'],
  [`${OLD}; give-up 1; deliver all`, '1 decides to follow 3: {2, 3} settled on that, so it takes their round 1'],
  ['servers 3; start 1 2; deliver all; start 3; deliver 3 -> 1', '1 stops waiting; it adopts 3: same epoch, same zxid, higher id'],
  ['servers 3; start 1 2; deliver all; finalize 2', '2 decides to lead: its wait ends with the votes of {1, 2}'],
  ['servers 3; observers 4; start 1 4; deliver 4 -> 1', '1 does not count this: 4 is no voter; it answers with its vote for 1 in round 1'],
  ['servers 3; start 1; timeout 1', '1 times out and resends its vote'],
  [ELECTED, '3 counts its own acceptedEpoch 0; that is a quorum, so 3 fixes epoch 1'],
  [ELECTED, '3 counts its own NEWLEADER ack; 3 is established in epoch 1 by {1, 2, 3}'],
  [`${OLD}; write; settle`, '2 acks zxid 1.1; 3 commits it with {1, 2}'],
  ['servers 3; disk 3 epoch=1 accepted-epoch=5; disk 1 2 epoch=1 accepted-epoch=1; start 1 2; settle; start 3; settle', '3 refuses epoch 2 from 2: its acceptedEpoch is 5'],
  ['servers 3; rules 3.3.6; disk 1 2 zxid=1.1; disk 3 zxid=3.1 epoch=1 accepted-epoch=1; start 1 2; settle; start 3; settle', '3 refuses epoch 2 from 2: its last zxid is 3.1'],
  ['servers 3; disk 1 zxid=2.1 epoch=1 accepted-epoch=2; start 1', '1 refuses to start from its disk: zxid 2.1, currentEpoch 1, acceptedEpoch 2'],
];

test.each(CASES)('%s', async (story, sentence) => {
  const { steps } = await play(story);
  expect(steps.map(({ reason }) => reason)).toContain(sentence);
});

test('every step of a random walk gets a whole sentence that names its server', () => {
  const steps = [1, 2, 3, 4].flatMap(
    (seed) => randomWalk(seed, 500, { network: seed % 2 ? 'any' : 'fifo' }).steps,
  );
  expect(new Set(steps.map(({ event }) => event.kind)).size).toBeGreaterThan(15);
  for (const { reason, server } of steps) {
    expect(reason).toMatch(/^\d /);
    expect(reason.split(/\D+/)).toContain(String(server));
    expect(reason).not.toMatch(/undefined|null|NaN|false|\d{10}| {2}|\.$/);
  }
});
