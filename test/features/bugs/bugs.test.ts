import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { CATALOGUE, FINDINGS, jobOf, nameOf } from '../../../spec/bugs/bugs.js';
import { bugsText, overallOf } from '../../../src/features/bugs/bugs-text.js';
import { checkBugs, checkCatalogue } from '../../../src/features/bugs/check-bugs.js';
import { loadRules } from '../../../src/features/rules/load-rules.js';
import { parseScenario } from '../../../src/features/scenario/read/parse-scenario.js';
import { flecheck, scratch } from '../../support/cli.js';

test('a job is plain data, and a fix changes only its rules', () => {
  for (const bug of CATALOGUE) {
    const before = jobOf(bug, 'before');
    expect(JSON.parse(JSON.stringify(before))).toEqual(before);
    const own = `"${nameOf(bug)}`;
    expect(JSON.stringify(before)).toContain(own);
    expect(JSON.stringify(jobOf(bug, 'after'))).toBe(JSON.stringify(before).replaceAll(own, `${own}-fixed`));
  }
});

test('no search is scripted', () => {
  for (const { from } of CATALOGUE.map(({ search }) => search).filter(({ from }) => from))
    expect(parseScenario(from).commands.filter(({ action }) => action !== 'resume')).toEqual([]);
});

describe('a finding', () => {
  const stopped = { signal: AbortSignal.abort() };

  test('is searched for by default, and listed apart from the bugs', async () => {
    const { bugs, findings } = await checkCatalogue([], stopped);
    expect(findings.map(({ name }) => name)).toEqual(FINDINGS.map(({ name }) => name));
    expect(bugs.length + findings.length).toBe(CATALOGUE.length);
    expect(bugsText([...bugs, ...findings])).toMatch(
      /^trunc-loss +established-has-history +incomplete +no fix/m,
    );
  });

  test('is never a result of checkBugs, whose callers read each issue as a number', async () => {
    const results = await checkBugs([], stopped);
    expect(new Set(results.map(({ issue }) => typeof issue))).toEqual(new Set(['number']));
    await expect(checkBugs(['trunc-loss'])).rejects.toThrow(/trunc-loss has no issue number/);
  });

  test('names its rules, and has no fixed ones', async () => {
    expect((await loadRules('Trunc-Loss')).digest).toBe('trunc-loss');
    await expect(loadRules('trunc-loss-fixed')).rejects.toThrow(/trunc-loss has no fix/);
  });
});

describe('flecheck bugs', () => {
  test('writes traces that replay, and that the fix stops', () => {
    const out = scratch();
    const { status, stdout } = flecheck(['bugs', 'ZOOKEEPER-1514', '975', '975', '--json', '--out', out]);
    expect(status).toBe(0);
    expect(JSON.parse(stdout)).toMatchObject({
      format: 'flecheck-bugs',
      version: 1,
      bugs: [
        { issue: 1514, property: 'leader-keeps-round', before: 'violated', after: 'holds' },
        { issue: 975, property: 'elected-by-quorum', before: 'violated', after: 'holds' },
      ],
      findings: [],
    });
    expect(readdirSync(out)).toEqual(['ZOOKEEPER-1514.trace.json', 'ZOOKEEPER-975.trace.json']);
    const trace = join(out, 'ZOOKEEPER-1514.trace.json');
    expect(flecheck(['replay', trace]).status).toBe(0);
    expect(flecheck(['replay', trace, '--rules', 'ZOOKEEPER-1514-fixed']).status).toBe(1);
  });

  test.each(['1', 'abc', '1419-fixed', 'trunc'])('refuses %s before any search', (issue) => {
    expect(flecheck(['bugs', '4040', issue])).toMatchObject({
      status: 2,
      stdout: '',
      stderr: expect.stringContaining(`${issue} is not a known bug; those are 261, 335, `),
    });
  });
});

describe('the overall result', () => {
  const result = (before, after) => ({ issue: 1, title: 'Title', property: 'recovers', before, after });

  test.each([
    ['passed', [result('violated', 'holds'), result('violated', null)], '2 of 2', '1 of 1'],
    ['failed', [result('holds', 'holds'), result('incomplete', null)], '0 of 2', '0 of 0'],
    ['failed', [result('violated', 'violated')], '1 of 1', '0 of 1'],
    ['incomplete', [result('violated', 'incomplete')], '1 of 1', '0 of 1'],
  ])('is %s', (overall, results, found, cleared) => {
    expect(overallOf(results)).toBe(overall);
    expect(bugsText(results)).toContain(`Found: ${found}. Cleared by the fix: ${cleared}.`);
  });

  test('of an interrupted search is no answer', async () => {
    expect(overallOf(await checkBugs([1343], { signal: AbortSignal.abort() }))).toBe('incomplete');
  });
});
