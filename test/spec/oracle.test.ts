import { describe, expect, test } from 'vitest';
import { story } from '../support/story.js';

const LED = 'servers 2; oracle any; disk all zxid=1.1; established 2';
const ALONE = 'servers 2; oracle any; start 1';

describe('a grant', () => {
  test('outlives a crash and a wipe, and a boot makes the server need its oracle again', () => {
    const { view } = story(`${LED}; grant 2; crash 2; wipe 2; start 2`);
    expect([view(2).disk.granted, view(2).needOracle]).toEqual([true, undefined]);
  });

  test('makes a quorum of two voters only, and only from 3.8.0', () => {
    const phaseIn = (settings) =>
      story(`${settings}; oracle fixed:1; start 1; settle`).view(1).session?.phase;
    expect(['servers 2', 'servers 3', 'servers 2; rules 3.7'].map(phaseIn)).toEqual([
      'established',
      undefined,
      undefined,
    ]);
  });

  test('that comes late decides at the next timeout, but only after a vote was counted', () => {
    expect(story(`${ALONE}; grant 1; timeout 1`).event.kind).toBe('timed-out');
    expect(story(`${ALONE}; deliver 1 -> 1; timeout 1`).event.kind).toBe('timed-out');
    expect(story(`${ALONE}; deliver 1 -> 1; grant 1; timeout 1`).event).toMatchObject({
      how: 'oracle',
      leader: 1,
      granted: true,
    });
  });

  test('that comes late may decide for the dead peer', () => {
    const { event } = story(`${ALONE}; start 2; deliver 2 -> 1; crash 2; grant 1; timeout 1`);
    expect(event).toMatchObject({ kind: 'decided', leader: 2 });
  });

  test('that is taken back ends no finalize wait, and stops the handshake', () => {
    const waited = `${ALONE}; grant 1; deliver 1 -> 1; revoke 1; finalize 1`;
    expect(story(waited).event).toMatchObject({ leader: 1, granted: true });
    expect(story(`${waited}; report-epoch 1`).event.result).toBe('waiting');
  });

  test('is noticed at an answer that does not count', () => {
    const { event } = story(`servers 2; observers 3; oracle any; start all; deliver all; finalize all
      timeout 3; deliver all; report-epoch 1 2 3; answer-epoch 3; grant 2; ack-epoch 3`);
    expect(event).toEqual({ kind: 'epoch-acked', result: 'quorum' });
  });
});

describe('needOracle', () => {
  test.each([
    ['with its follower still listed', `${LED}; crash 1; give-up 2`, false],
    ['once it has dropped its follower', `${LED}; crash 1; drop-follower; give-up 2`, undefined],
    ['among three voters', 'oracle; established 2; crash 1 3; give-up 2', false],
    [
      'under a release that has no oracle',
      'servers 2; rules 3.7; oracle; established 2; give-up 2',
      undefined,
    ],
  ])('after a leader gives up %s', (_, commands, needOracle) => {
    expect(story(commands).view(2).needOracle).toBe(needOracle);
  });

  test('keeps a granted leader from committing alone until its tick', () => {
    const acked = `${LED}; crash 1; grant 2; drop-follower; write; write; log 2; ack-write 2`;
    expect(story(acked).event.kind).toBe('write-acked');
    const { event, cluster } = story(`${acked}; tick`);
    expect(event.committed).toHaveLength(2);
    expect(cluster.history).toMatchObject({ committed: { length: 2 }, hazards: ['committed-before-logged'] });
  });
});

test.each(['any', 'fifo', 'tcp'])(
  'on %s, a give-up loses its own LEADING vote only with an oracle',
  (network) => {
    // The second copy of its own vote arrives once it leads, and draws the answer. On tcp a server resends only
    // once it has got a message out.
    const heardAfterGiveUp = (oracle) =>
      story(`servers 2; ${oracle}; network ${network}; start all; ${network === 'tcp' ? 'connect 2 -> 1' : ''}
        deliver 1 -> 2; deliver 2 -> 1; timeout 2; deliver 2 -> 2; deliver 1 -> 2 vote=2; finalize 2
        deliver 2 -> 2 LOOKING; give-up 2; deliver 2 -> 2`).transitions.at(-1).action.message.state;
    expect(['', 'oracle'].map(heardAfterGiveUp)).toEqual(['LEADING', 'LOOKING']);
  },
);

test.each([
  ['oracle exclusive; start all; grant 1', 'only while the others are down'],
  ['oracle exclusive; grant 1 2', 'at most one voter'],
  ['oracle one-at-a-time; start all; grant 1 2', 'at most one voter'],
  ['oracle latest; disk 2 zxid=1.1; grant 1', 'have no later data'],
  ['oracle fixed:1; revoke 1', 'grants do not change'],
  ['oracle; grant 1', 'grants do not change'],
  ['oracle any; observers 3; grant 3', 'only a voter'],
  ['oracle any; established 2; drop-follower', 'no server can drop-follower'],
  ['oracle any; established 2; crash 1; drop-follower; grant 2; give-up 2', 'alone and granted'],
  ['grant 1', 'needs the line "oracle"'],
  ['oracle fixed:3', 'line 2: fixed:3 names 3'],
  ['oracle sometimes', 'line 2: the policies are'],
  ['oracle any; network tcp', 'not modelled on the tcp network'],
])('%s is refused', (commands, message) => {
  expect(() => story(`servers 2; ${commands}`)).toThrow(message);
});
