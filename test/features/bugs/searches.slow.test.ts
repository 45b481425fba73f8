import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { CATALOGUE, findBug, jobOf, nameOf } from '../../../spec/bugs/bugs.js';
import { checkCatalogue } from '../../../src/features/bugs/check-bugs.js';
import { check } from '../../../src/features/check/check.js';
import { replay } from '../../../src/features/replay/replay.js';
import { runScenario } from '../../../src/features/scenario/run-scenario.js';
import { flecheck, scratch } from '../../support/cli.js';

// The benchmark runs these long searches. The last is also run below, and the others have their stories played.
const LONG = ['ZOOKEEPER-2846', 'ZOOKEEPER-2959', 'promoted-observer', 'trunc-loss'];

test.each(CATALOGUE.map(nameOf).filter((name) => !LONG.includes(name)))(
  '%s is found, and any fix clears it',
  async (name) => {
    const { bugs, findings } = await checkCatalogue([name]);
    const [{ before, after, fixedIn, trace }] = [...bugs, ...findings];
    expect([before, after]).toEqual(['violated', fixedIn && 'holds']);
    expect(await replay(trace)).toMatchObject({ replays: true });
  },
);

test('trunc-loss is found, and its cause is an acknowledgement that outlives a TRUNC', () => {
  const out = scratch();
  const { status, stdout } = flecheck(['bugs', 'trunc-loss', '--json', '--out', out]);
  expect(status).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({
    bugs: [],
    findings: [{ name: 'trunc-loss', before: 'violated', after: null, fixedIn: null }],
  });
  const file = join(out, 'trunc-loss.trace.json');
  expect(flecheck(['replay', file]).status).toBe(0);

  const { steps } = JSON.parse(readFileSync(file, 'utf8'));
  const [trunc, ...otherCuts] = steps.filter(({ action, mode }) => action === 'sync' && mode !== 'diff');
  expect([trunc.mode, otherCuts]).toEqual(['trunc', []]);
  const commit = steps.find(({ event }) => event.kind === 'committed');
  const story = steps
    .filter(
      (step) =>
        step === commit ||
        step === trunc ||
        (step.server === trunc.server && ['log', 'ack-write'].includes(step.action)),
    )
    .map(({ event }) => event.kind);
  expect(story).toEqual(['logged', 'write-acked', 'synced', 'committed']);
  expect(commit.event.quorum).toContain(trunc.server);

  // The TRUNC goes back to 1.1, so it empties no log, and it alone takes the write from a disk that had it.
  expect(trunc.event.zxid).toBe('0x100000001');
  const holders = steps.at(-1).servers.filter(({ disk }) => disk.zxid === commit.event.zxid);
  expect(holders.map(({ id }) => id)).toEqual(commit.event.quorum.filter((id) => id !== trunc.server));

  // A real leader logs what it has proposed before it looks again, so only a crash may keep that from it.
  expect(steps.filter(({ action, server }) => action === 'give-up' && server === trunc.peer)).toEqual([]);
});

test('480 is a wait, and not a failure to recover', async () => {
  const { properties } = await check({ ...jobOf(findBug(480), 'before'), properties: ['recovers'] });
  expect(properties[0].verdict).toBe('holds');
});

const play = (rules, text) => runScenario({ name: 'story', text }, { rules });

describe('2959', () => {
  const OBSERVER_ALONE = `
    observers 4
    disk 1 4 zxid=1.1
    disk 2 zxid=1.2
    disk 3 zxid=1.1 accepted-epoch=2
    start 1 3 4
    deliver all
    finalize 1 3
    timeout 4
    deliver all
    report-epoch 3 4`;

  test('ends in the loss of a committed write', async () => {
    const run = await play(
      'ZOOKEEPER-2959',
      `${OBSERVER_ALONE}
      answer-epoch 4
      ack-epoch 4
      store-epoch 3
      partition 1 2 | 3 4
      start 2
      give-up 1
      settle
      expect leader 2 epoch=2
      expect violated later-epoch-has-history
      expect holds established-has-history
      crash 2
      heal
      settle
      expect leader 3
      expect violated established-has-history`,
    );
    expect(run.verdict).toBe('passed');
  });

  test('cannot begin with the fix', () =>
    expect(play('ZOOKEEPER-2959-fixed', `${OBSERVER_ALONE}\nanswer-epoch 4`)).rejects.toThrow(
      /4 cannot answer-epoch/,
    ));
});
