import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { BUGS, jobOf } from '../../../spec/bugs/bugs.js';
import { bugsText, overallOf } from '../../../src/features/bugs/bugs-text.js';
import { checkBugs } from '../../../src/features/bugs/check-bugs.js';
import { flecheck, scratch } from '../../support/cli.js';

test('a job is plain data, and a fix changes only its rules', () => {
  for (const bug of BUGS) {
    const before = jobOf(bug, 'before');
    expect(JSON.parse(JSON.stringify(before))).toEqual(before);
    expect(jobOf(bug, 'after')).toEqual({ ...before, rules: `${before.rules}-fixed` });
  }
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
    });
    expect(readdirSync(out)).toEqual(['ZOOKEEPER-1514.trace.json', 'ZOOKEEPER-975.trace.json']);
    const trace = join(out, 'ZOOKEEPER-1514.trace.json');
    expect(flecheck(['replay', trace]).status).toBe(0);
    expect(flecheck(['replay', trace, '--rules', 'ZOOKEEPER-1514-fixed']).status).toBe(1);
  });

  test.each(['1', 'abc', '1419-fixed'])('refuses %s before any search', (issue) => {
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
