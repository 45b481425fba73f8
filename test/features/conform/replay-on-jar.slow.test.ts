import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { extendRuleSet, TODAY } from '../../../spec/releases/rule-set.js';
import { quorumOf } from '../../../spec/server/quorum.js';
import { readTrace } from '../../../src/documents/read-document.js';
import { replayOnSpec } from '../../../src/ensemble/traces/replay.js';
import { compareRuns } from '../../../src/features/conform/compare.js';
import { withDriver } from '../../../src/features/conform/driver.js';
import { RULES_OF_THE_CLASS } from '../../../src/features/conform/jar-rules.js';
import { builtInRules } from '../../../src/features/rules/built-in.js';
import { runScenario } from '../../../src/features/scenario/run-scenario.js';
import { flecheck, ROOT, scratch } from '../../support/cli.js';
import { story } from '../../support/story.js';
import { JAR, withJava } from './java.js';

const filesIn = (folder, ending) =>
  readdirSync(join(ROOT, folder), { recursive: true })
    .filter((name) => name.endsWith(ending))
    .map((name) => join(ROOT, folder, name));

const traceOf = async (text, rules) => (await runScenario({ name: 'story', text }, { rules })).trace;

/** A release before the oracle differs from today's only in an ensemble that has one. */
function hasTodaysElection({ config }) {
  const changed = builtInRules(config.rules, 'a report')?.ruleSet.changed;
  return (
    changed &&
    !config.nextRules &&
    !RULES_OF_THE_CLASS.some((rule) => changed.has(rule) && (rule !== 'consultsOracle' || config.oracle))
  );
}

/** What `replay --jar` does, in one JVM for them all. */
function expectAllToReplay(traces) {
  return withDriver({ jar: JAR }, async (driver) => {
    for (const [name, trace] of traces) {
      const { ruleSet, properties } = builtInRules(trace.config.rules, name);
      const { failure, setup, transitions } = replayOnSpec(trace, ruleSet, properties);
      expect(failure, name).toBeNull();
      expect(await compareRuns(driver, [{ ...setup, steps: transitions }]), name).toEqual([null]);
    }
  });
}

const replayOnJar = (trace, ...flags) =>
  flecheck(['replay', '-', '--jar', JAR, ...flags], { input: JSON.stringify(trace) });

withJava('replay --jar', () => {
  test("every trace in reports/ for today's election replays on the real class", async () => {
    const all = await Promise.all(
      filesIn('reports', '.trace.json').map(async (file) => [file, await readTrace(file)]),
    );
    const todays = all.filter(([, trace]) => hasTodaysElection(trace));
    expect(
      todays.some(([, { property, loop }]) => property === 'recovers' && loop !== undefined),
      "ZOOKEEPER-4040's cycle is among them",
    ).toBe(true);
    await expectAllToReplay(todays);
  });

  test("every shipped scenario for today's election replays on the real class", async () => {
    const files = filesIn('spec/scenarios', '.scenario');
    const all = await Promise.all(
      files.map(async (file) => [file, await traceOf(readFileSync(file, 'utf8'))]),
    );
    const todays = all.filter(([, trace]) => hasTodaysElection(trace));
    expect(todays.length).toBeGreaterThan(5);
    await expectAllToReplay(todays);
  });

  test('the class wants a quorum of both ensembles, and not a majority of them together', () =>
    withDriver({ jar: JAR }, async (driver) => {
      const { rules } = extendRuleSet(TODAY, 'merged', (base) => ({
        termPredicate: (tally, vote, quorum) =>
          base.termPredicate(tally, vote, quorumOf({ voters: quorum.voters, observers: [] })),
      }));
      const run = story('next-voters 1 3; established 3; reconfig; crash 3; settle; start 3; settle', rules);
      const [divergence] = await compareRuns(driver, [{ ...run.setup, steps: run.transitions }]);
      expect(divergence).toMatchObject({ server: 3 });
      expect(divergence.differences[0]).toEqual({ what: 'state', spec: 'FOLLOWING', jar: 'LOOKING' });
    }));

  test('a trace on tcp replays with its receiver thread apart from its loop', async () => {
    const trace = await traceOf('network tcp\nstart 1 2\nconnect 2 -> 1\ndeliver 2 -> 1\n');
    expect(JSON.parse(replayOnJar(trace, '--json').stdout)).toMatchObject({
      replays: true,
      jar: { checked: 4, applied: [3, 4] },
    });
  });

  test('says which steps were applied and not checked', async () => {
    const trace = await traceOf('servers 3\nstart 1\nstart 2\nsettle\ncrash 1\n');
    const outside = trace.steps.flatMap(({ action }, at) =>
      ['start', 'deliver', 'finalize'].includes(action) ? [] : [at + 1],
    );
    const result = JSON.parse(replayOnJar(trace, '--json').stdout);
    expect(result).toMatchObject({ replays: true, rules: '3.8.0' });
    expect(result.jar).toEqual({
      version: '3.8.0',
      checked: trace.steps.length - outside.length,
      applied: outside,
    });
    const { status, stdout } = replayOnJar(trace);
    expect(stdout).toContain(`outside the election: steps ${outside[0]}-${trace.steps.length}.`);
    expect(status).toBe(0);
  });

  test("keeps a trace's own handshake if the jar's release has another, and says so", async () => {
    const story = 'servers 3\ndisk 1 zxid=1.1\ndisk 2 zxid=1.2\nstart 1\nstart 2\nsettle\n';
    const trace = await traceOf(story);
    const { status, stdout } = replayOnJar(trace);
    expect(stdout).toContain('Its handshake does not, and was taken under rules 3.9.5.');
    expect(status).toBe(0);
    expect(replayOnJar(trace, '--rules', '3.8.0').status).toBe(1);
  });

  test("does not keep an old release's election", async () => {
    const { status, stdout } = replayOnJar(
      await traceOf('servers 3\nstart 1\nstart 2\nsettle\nstart 3\nsettle\n', '3.4.5'),
    );
    expect(stdout).toMatch(/^The trace does not replay on ZooKeeper 3.8.0, under rules 3.8.0: at step \d+/);
    expect(status).toBe(1);
  });

  test('does not load a rules file that the trace names', async () => {
    const file = join(scratch({ 'rules.js': 'process.exit(42)' }), 'rules.js');
    const trace = await traceOf('servers 3\nstart 1\n');
    expect(replayOnJar({ ...trace, config: { ...trace.config, rules: file } }).status).toBe(0);
  });
});
