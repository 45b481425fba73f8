import { describe, expect, test } from 'vitest';
import { worldOf } from '../../../spec/properties/property.js';
import { extendRuleSet, TODAY } from '../../../spec/releases/rule-set.js';
import { readWhileServing } from '../../../spec/replication/learner-serving.js';
import { makeZxid } from '../../../spec/server/zxid.js';
import { diagnoseDisagreement } from '../../../src/ensemble/traces/diagnosis.js';
import { story } from '../../support/story.js';
import { ahead, behind, commitInSync, failuresOf, read, serving } from './openings.js';

/** Today's rules, with a leader whose usual choice is changed. */
function choosing(change) {
  return extendRuleSet(TODAY, 'changed', (base) => ({
    syncChoices: (peerZxid, leader) => [change(base.syncChoices(peerZxid, leader)[0], leader)],
  })).rules;
}

describe('no-needless-election', () => {
  test.each([
    ['3.8.0', 'violated'],
    ['3.9.2', 'violated'],
    ['3.6.2', 'holds'],
    ['3.9.3', 'holds'],
  ])('a COMMIT between NEWLEADER and UPTODATE in %s: %s', async (release, verdict) => {
    expect(await failuresOf(`${commitInSync(release)}; expect ${verdict} no-needless-election`)).toEqual([]);
  });

  test('a learner that has thrown gives up at no cost', () => {
    const { events, cluster } = story(`${commitInSync('3.8.0')}; give-up 1`);
    expect(events.at(-2)).toEqual({ kind: 'failed', why: 'bare-commit', exits: false });
    expect(cluster.spent.giveUps).toBe(1);
  });

  test("a leader with no learner to spare fails on a write's ACK that overtakes NEWLEADER's", () => {
    const commands = `${behind('3.8.0')}; store-epoch 3; sync 1; ${read(1, 4)}; store-epoch 1; log 1;
      ack-new-leader 1; read-ack 1 -> 3`;
    expect(story(commands).event).toEqual({ kind: 'ack-misread', zxid: '0x100000002' });
    expect(story(`down 2; ${commands}`).event).toMatchObject({ why: 'new-leader-ack-misread' });
  });

  test('a learner exits on a TRUNC above all of its log', () => {
    const rules = choosing((choice) => ({ ...choice, mode: 'trunc', writes: [] }));
    const { event, view } = story(`${behind('3.9.5')}; sync 1; read-packet 1`, rules);
    expect([event.why, view(1).state]).toEqual(['trunc-past-log', 'DOWN']);
  });

  test('a learner throws on a gap between its committedLog and its sync', () => {
    const rules = choosing((choice) => ({ ...choice, writes: choice.writes.slice(1) }));
    const commands = `${behind('3.9.5').replace('zxid=1.2', 'zxid=1.3')}; sync 1; ${read(1, 4)}`;
    const { event, view } = story(commands, rules);
    expect(event).toEqual({ kind: 'failed', why: 'gap-in-sync', exits: false });
    // It has applied the write by then, and so never asks for the one that it lacks.
    expect(view(1).lastZxid).toBe(makeZxid(1, 3));
  });

  test('a serving follower exits on a COMMIT that skips its oldest proposal', () => {
    // A leader commits in order, so only a link that has lost a COMMIT could lead here.
    const follower = story(`${serving('3.9.5')}; write; write; ${read(1, 2)}`).view(1);
    const { event, view } = readWhileServing(follower, { type: 'COMMIT', zxid: makeZxid(1, 3) });
    expect([event.why, view.state]).toEqual(['commit-skips', 'DOWN']);
  });
});

describe('replicas-agree', () => {
  const diagnosisOf = (commands, rules) => {
    const { cluster, setup } = story(commands, rules);
    return diagnoseDisagreement(worldOf(cluster, setup));
  };
  const emptyDiff = choosing(({ zxid }) => ({ mode: 'diff', zxid, writes: [] }));

  test('a learner that only lags agrees', () => {
    const commands = `${serving('3.9.5')}; write; log 3; ack-write 3; read-packet 1; log 1; read-ack 1 -> 3; apply`;
    expect(diagnosisOf(commands)).toBeUndefined();
  });

  test('a write from before the run is missing', () => {
    const commands = `${behind('3.4.10').replace('start 1 3', 'start all')}; sync 1 diff; read-packet 1;
      give-up 1; settle`;
    expect(diagnosisOf(commands)).toBe('1 serves at zxid 1.2 without the committed write 1.2 in memory.');
  });

  test('there is a hole in the writes from before the run', () => {
    const rules = {
      ...choosing((choice) => ({ ...choice, writes: choice.writes.slice(1) })),
      keepsSyncContinuous: () => false,
    };
    expect(diagnosisOf(`${behind('3.9.5').replace('zxid=1.2', 'zxid=1.3')}; settle`, rules)).toBe(
      '1 serves at zxid 1.3 without a committed write below 1.3 in memory.',
    );
  });

  test('a write of the run is missing', () => {
    const commands = `${serving('3.9.5')}; crash 1; write; settle; start 1; settle; write; settle`;
    expect(diagnosisOf(commands)).toBeUndefined();
    expect(diagnosisOf(commands, emptyDiff)).toBe(
      '1 serves at zxid 1.3 without the committed write 1.2 in memory.',
    );
  });

  test('a write from before the run was never committed', () => {
    expect(diagnosisOf(`${ahead('3.9.5')}; settle`)).toBeUndefined();
    expect(diagnosisOf(`${ahead('3.9.5')}; settle`, emptyDiff)).toBe(
      '1 serves at zxid 1.2 with 1.2 in memory, which was never committed.',
    );
  });

  test('a write of the run was never committed', () => {
    const commands = `${serving('3.9.5')}; write; log 3; crash 3; give-up 1 2; settle; start 3; settle`;
    expect(diagnosisOf(commands)).toBeUndefined();
    expect(diagnosisOf(commands, emptyDiff)).toBe(
      '3 serves at zxid 1.2 with 1.2 in memory, which was never committed.',
    );
  });

  test("a snapshot brings back a write that a TRUNC has cut, above memory's zxid", () => {
    const commands = `${serving('3.9.5')}; write; log 3; give-up all; deliver all; finalize all; crash 3;
      drop all; give-up 1 2; settle; start 3; settle`;
    expect(diagnosisOf(commands)).toBe('3 serves at zxid 1.1 with 1.2 in memory, which is above that zxid.');
  });
});
