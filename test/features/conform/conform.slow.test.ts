import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { releaseRuleSet } from '../../../spec/releases/releases.js';
import { extendRuleSet } from '../../../spec/releases/rule-set.js';
import { replayOnSpec } from '../../../src/ensemble/traces/replay.js';
import { conformOn } from '../../../src/features/conform/conform.js';
import { withDriver } from '../../../src/features/conform/driver.js';
import { branchesIn, RULES_OF_THE_CLASS, rulesOfJar } from '../../../src/features/conform/jar-rules.js';
import { flecheck, scratch } from '../../support/cli.js';
import { JAR, withJava } from './java.js';
import { SMALL_CHANGES } from './small-changes.js';

const changed = (rule) =>
  extendRuleSet(releaseRuleSet('3.8.0'), rule, (base, rules) => ({
    [rule]: SMALL_CHANGES[rule](base, rules),
  }));

withJava('conform on ZooKeeper 3.8.0', () => {
  test('makes over 200,000 steps with no mismatch, through every branch', () => {
    const { status, stdout, stderr } = flecheck(['conform', '--jar', JAR, '--json']);
    expect(stderr).toBe('');
    const result = JSON.parse(stdout);
    expect(result).toMatchObject({
      format: 'flecheck-conformance',
      rules: '3.8.0',
      mismatches: [],
      notes: [],
    });
    expect(result.steps).toBeGreaterThanOrEqual(200_000);
    expect(result.sources.filter(({ steps }) => steps === 0)).toEqual([]);
    expect(Object.keys(result.branches)).toHaveLength(24);
    expect(Object.entries(result.branches).filter(([, count]) => count === 0)).toEqual([]);
    expect(Object.keys(result.extensions)).toHaveLength(15);
    expect(Object.entries(result.extensions).filter(([, count]) => count === 0)).toEqual([]);
    expect(status).toBe(0);
  });

  test('finds that it is not 3.4.5, and writes a trace that only the spec replays', () => {
    const out = join(scratch(), 'mismatch.json');
    const { status, stdout } = flecheck(['conform', '--jar', JAR, '--rules', '3.4.5', '--out', out]);
    expect(status).toBe(1);
    expect(stdout).toMatch(/^ZooKeeper 3.8.0 does not conform to rules 3.4.5/);
    expect(stdout).toMatch(/current vote\n +spec +\(.*round -1,.*\n +class +\(.*round 1,/);
    expect(stdout).toContain(`flecheck replay ${out} --jar ${JAR} --rules 3.4.5`);
    expect(flecheck(['replay', out]).status).toBe(0);
    const onJar = flecheck(['replay', out, '--jar', JAR, '--rules', '3.4.5', '--json']);
    expect(JSON.parse(onJar.stdout).failure.step).toBe(JSON.parse(readFileSync(out, 'utf8')).steps.length);
    expect(onJar.status).toBe(1);
  });

  test('finds that it is not 3.5.4, in the same bytes each time', () => {
    const args = ['conform', '--jar', JAR, '--rules', '3.5.4', '--seed', '7', '--json'];
    const first = flecheck(args);
    expect(first.status).toBe(1);
    expect(JSON.parse(first.stdout).mismatches).toHaveLength(1);
    expect(flecheck(args)).toEqual(first);
  });

  test('takes a rules file, and names its changes that the class cannot speak for', () => {
    const folder = scratch({
      'rules.ts': `import { defineRules } from 'flecheck';
        export default defineRules('3.8.0', () => ({ resendsOnTimeout: () => false, keepsDatabase: () => false }));`,
    });
    const { status, stdout } = flecheck(['conform', '--jar', JAR, '--rules', 'rules.ts'], { cwd: folder });
    expect(stdout).toContain('shrunk to 2 steps');
    expect(stdout).toMatch(/sent\n +spec +nothing\n +class +LOOKING/);
    expect(stdout).toContain('not checked: keepsDatabase.');
    expect(status).toBe(1);
  });

  test('finds a small change to each rule, and shrinks it to a trace that replays', () =>
    withDriver({ jar: JAR }, async (driver) => {
      for (const rule of RULES_OF_THE_CLASS) {
        const ruleSet = changed(rule);
        const [mismatch] = (await conformOn(driver, ruleSet, 60_000, 1)).mismatches;
        expect(mismatch, rule).toBeDefined();
        expect(mismatch.trace.steps.length, rule).toBeLessThanOrEqual(40);
        expect(replayOnSpec(mismatch.trace, ruleSet).failure, rule).toBeNull();
        // Servers of one configuration never vote for a non-voter, and seldom show a tally that was not cleared.
        const hasStrays = mismatch.trace.steps.some(({ stray }) => stray);
        if (rule !== 'clearsTallyInHigherRound') expect(hasStrays, rule).toBe(rule === 'acceptsNotification');
      }
    }));

  test('finds a change by the exhaustive searches alone', () =>
    withDriver({ jar: JAR }, async (driver) => {
      const { sources, mismatches } = await conformOn(driver, changed('joinsInRound'), 0, 1);
      expect(sources.at(-1).name).toMatch(/^search of/);
      expect(mismatches[0].differences[0]).toMatchObject({ what: 'state', spec: 'LOOKING' });
    }));

  test('does not pass rules under which nothing happens', async () => {
    const stillborn = extendRuleSet(releaseRuleSet('3.8.0'), 'rules.ts', () => ({ boot: () => null }));
    const run = withDriver({ jar: JAR }, (driver) => conformOn(driver, stillborn, 0, 1));
    await expect(run).rejects.toThrow('rules.ts: no server starts');
  });
});

describe('conform with no Java', () => {
  test.each([
    [[], 'conform needs --jar, the build of ZooKeeper to test'],
    [['--jar', 'nowhere.jar'], 'nowhere.jar: cannot read it: no such file or directory'],
    [['--jar', 'a', '--jar', 'b'], '--jar: give one value'],
    [['--jar', 'a', '--steps', 'many'], '--steps: "many" is not a number'],
    [['--jar', 'a', '--steps', '1', '--steps', '2'], '--steps: give one value'],
    [['--jar', 'a', '--seed', '1.5'], '--seed: expected one whole number'],
    [['--jar', 'a', '--rules', '2.0'], '--rules: 2.0 is not a known release'],
  ])('refuses %j', (args, message) => {
    const { status, stdout, stderr } = flecheck(['conform', ...args]);
    expect([status, stdout]).toEqual([2, '']);
    expect(stderr).toContain(message);
    expect(stderr.trimEnd()).not.toContain('\n');
  });

  test("holds a jar to its own release's rules, and guesses at no other", () => {
    expect(rulesOfJar('zk.jar', '3.5.4-beta').name).toBe('3.5.4');
    expect(rulesOfJar('zk.jar', '3.9.2-SNAPSHOT').name).toBe('3.9.2');
    expect(() => rulesOfJar('zk.jar', '4.0.0')).toThrow(/zk.jar: its version 4.0.0 .* --rules/);
  });

  test.each([
    ['3.9.5', []],
    ['3.6.4', ['decide-oracle']],
    ['3.5.10', ['no-data', 'decide-oracle']],
    ['3.4.5', ['invalid-candidate', 'no-data', 'decide-oracle']],
  ])('expects of %s every branch but %j', (release, lacking) => {
    const own = branchesIn(releaseRuleSet(release));
    expect(branchesIn(releaseRuleSet('3.8.0')).filter((branch) => !own.includes(branch))).toEqual(lacking);
  });
});
