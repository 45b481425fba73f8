import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  explainLogs,
  readTrace,
  replay,
  replayLive,
  runScenario,
  runScenarioLive,
} from '../../../src/index.js';
import { commitInSync } from '../../spec/replication/openings.js';
import { flecheck, ROOT, scratch } from '../../support/cli.js';
import { source } from '../../support/story.js';
import { JAR, withJava } from '../conform/java.js';
import { BUILDS } from './jars.js';

const finding = (name) => join(ROOT, `reports/findings/${name}.scenario`);
const lastLine = (text) => text.trimEnd().split('\n').at(-1);

for (const { release, jar, withJar } of BUILDS) {
  withJar(`the findings on ${release}`, () => {
    test.each([
      ['trunc-loss', 'Write 2.1: the client was told that the write succeeded, and no server has it.'],
      [
        'trunc-loss-control',
        'Write 2.1: the client was told that the write succeeded, and every server has it.',
      ],
      [
        'oracle-unlogged-commit',
        'Write 2.1: the client was told that the write succeeded, and no server has it.',
      ],
      ['zookeeper-4040', 'Server 3 has not joined after 20 s.'],
    ])('%s', (name, ending) => {
      const { status, stdout } = flecheck(['run', finding(name), '--live', '--jar', jar]);
      expect(lastLine(stdout)).toBe(ending);
      expect(stdout).not.toContain('The spec followed');
      expect(status).toBe(0);
    });
  });
}

withJava('a write that is lost between two grants', () => {
  test('is lost on real servers', async () => {
    const text = readFileSync(finding('oracle-lost-write'), 'utf8');
    const { verdict, live } = await runScenarioLive({ name: 'lost write', text }, { jar: JAR });
    expect([verdict, live.departure]).toEqual(['passed', null]);
    expect(live.ending.writes.at(-1)).toMatchObject({ zxid: '0x300000001', heldBy: [1] });
  });
});

/** Once 3 has led and restarted, its history is all in a snapshot, and it has nothing to make a DIFF from. */
const RESTARTED_LEADER = `
  disk 1 zxid=1.1
  disk 2 3 zxid=1.2
  start 2 3
  deliver all
  finalize 2 3
  crash 3
  start 3
  settle
  start 1
  deliver all
  report-epoch 1
  answer-epoch 1
  ack-epoch 1
  sync 1 diff
  settle
  expect settled
`;

withJava('whole servers', () => {
  test("the trace that a search found is played from a resumed ensemble, and its servers' logs can be read", async () => {
    const keep = join(scratch(), 'kept');
    const trace = await readTrace(join(ROOT, 'reports/bugs/trunc-loss.trace.json'));
    const { replays, propertyChecked, live } = await replayLive(trace, { jar: JAR, keep });
    expect({ replays, propertyChecked }).toEqual({ replays: true, propertyChecked: true });
    expect(live.ending.asked).toEqual([1, 2, 3]);
    expect(live.ending.writes).toEqual([
      { zxid: '0x100000001', beforeRun: true, heldBy: [1, 2, 3] },
      { zxid: '0x100000002', beforeRun: false, heldBy: [] },
    ]);
    expect(readdirSync(join(keep, 'server-1'))).toEqual(['version-2', 'zookeeper.log']);
    expect((await explainLogs([keep])).elections.length).toBeGreaterThan(1);
  });

  test("a scenario goes by the real leader's sync, and its expectations are tested on that run", async () => {
    const text = `${RESTARTED_LEADER}\nexpect 1 zxid=1.2`;
    expect((await runScenario({ name: 'story', text })).verdict).toBe('passed');
    const { verdict, commands, trace, live } = await runScenarioLive({ name: 'story', text }, { jar: JAR });
    expect(live.detours.map(({ text }) => text)).toContain('leader 3 syncs server 1 by SNAP, not by DIFF');
    expect(live.departure).toBeNull();
    expect(verdict).toBe('failed');
    expect(commands.filter(({ passed }) => passed === false)).toMatchObject([{ failure: '1 has zxid=2.0' }]);
    expect((await replay(trace)).replays).toBe(true);
  });

  test('a violation that needs a SNAP does not remain where the real leader sends a DIFF', async () => {
    const text = `
      disk all zxid=1.1
      start 2 3
      settle
      start 1
      deliver all
      report-epoch 1
      answer-epoch 1
      ack-epoch 1
      sync 1 snap
      crash 1
      start 1
      expect 1 DOWN`;
    const { trace } = await runScenario({ name: 'story', text }, { rules: '3.8.0' });
    const claimed = { ...trace, property: 'refuses-to-boot', kind: 'sometimes' };
    expect((await replay(claimed)).replays).toBe(true);
    const { replays, failure, live } = await replayLive(claimed, { jar: JAR });
    expect(live.detours).toMatchObject([
      { kind: 'mode', text: 'leader 3 syncs server 1 by DIFF, not by SNAP' },
    ]);
    expect(replays).toBe(false);
    expect(failure.reason).toBe('as the real servers took it, the run no longer shows refuses-to-boot');
  });

  test('a leader logs what it has proposed before it gives up, and an observer and a wipe are played', async () => {
    const text = `
      observers 4
      established 3
      write
      settle
      write
      give-up 3
      wipe 4
      start 4
      settle
      expect settled
      expect 4 writes=1.1,1.2`;
    const { verdict, live } = await runScenarioLive({ name: 'story', text }, { jar: JAR });
    expect(live.detours[0]).toMatchObject({
      kind: 'added',
      text: 'server 3 takes log first, as a real server must',
    });
    expect(verdict).toBe('passed');
  });

  test('a leader goes on writing while a learner that has thrown has yet to give up', async () => {
    const story = `${commitInSync('3.8.0')}; write; give-up 1; settle; expect settled`;
    const { verdict, live } = await runScenarioLive(source(story), { jar: JAR });
    expect([verdict, live.departure]).toEqual(['passed', null]);
  });

  test('under the rules of another release, the step and both values are named', async () => {
    const folder = scratch({ 'story.scenario': 'disk 1 zxid=1.1\ndisk 2 3 zxid=1.2\nstart 1 2\nsettle' });
    const [story, trace] = [join(folder, 'story.scenario'), join(folder, 'trace.json')];
    flecheck(['run', story, '--rules', '3.9.4', '--out', trace]);
    const step =
      1 + JSON.parse(readFileSync(trace, 'utf8')).steps.findIndex(({ action }) => action === 'sync');
    const { status, stdout } = flecheck(['replay', trace, '--live', '--jar', JAR, '--rules', '3.9.4']);
    expect(stdout).toContain(`they leave it at step ${step} of`);
    expect(stdout).toContain('  Server 1, last zxid on disk\n    spec    1.2\n    server  1.1\n');
    expect(status).toBe(1);
  });
});
