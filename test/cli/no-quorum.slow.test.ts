// An ensemble that never serves violates nothing. No command may call that a pass.
import { expect, test } from 'vitest';
import { planText, rulesText } from '../features/sweep/plans.js';
import { flecheck, scratch } from '../support/cli.js';

function endOf(command, options = {}) {
  const { status, stdout } = flecheck(command.split(' '), options);
  return [status, stdout.trimEnd().split('\n').at(-1)];
}

const NOBODY = 'so there is no quorum and nobody is ever elected.';

test.each([
  ['check --down 2,3', `2 and 3 are down, ${NOBODY}`],
  ['check --servers 2 --leader-lost 2', `server 2 is down, so there is no quorum and`],
  [
    'check --zxids 1.1,2.1,1.1 --epochs 1,1,1 --down 3 --skip recovers',
    `server 3 is down and server 2 refuses to boot, ${NOBODY}`,
  ],
  [
    'check --servers 3 --next-servers 5 --down 3,4,5',
    '3, 4 and 5 are down, so the next ensemble has no quorum and the change cannot complete.',
  ],
  ['simulate --servers 3 --down 2,3 --runs 2', `2 and 3 are down, ${NOBODY}`],
  ['diff 3.9.5 3.9.5 --down 2,3', '3.9.5 and 3.9.5 agree on every step, but there is no quorum'],
])('%s ends by saying that there is no quorum', (command, text) => {
  expect(endOf(command)).toEqual([0, expect.stringContaining(`NO QUORUM: ${text}`)]);
});

test('with --strict that is no answer, and a real pass stays one', () => {
  expect(endOf('check --down 2,3 --strict')).toEqual([3, expect.stringMatching(/^NO QUORUM/)]);
  expect(endOf('check --servers 1 --strict')).toEqual([0, expect.stringMatching(/^PASS/)]);
});

test('a stored report says so as text and as a page, with or without the field', () => {
  const report = JSON.parse(flecheck(['check', '--down', '2,3', '--json']).stdout);
  expect(report.noQuorum).toBe('2 and 3 are down');
  for (const stored of [report, { ...report, noQuorum: undefined }]) {
    const input = JSON.stringify(stored);
    expect(endOf('show -', { input })[1]).toMatch(/^NO QUORUM/);
    expect(flecheck(['show', '-', '--format', 'html'], { input }).stdout).toContain(
      'tabindex="-1">NO QUORUM',
    );
    expect(flecheck(['show', '-', '--verbose'], { input }).stdout).toContain('decide-finalize');
  }
});

test('a sweep counts it apart from the passes', () => {
  const plan = planText({ name: 'down', zxids: '0,0,0', until: 'elected', down: ['3', '2,3'] });
  const { status, stdout } = flecheck(['sweep', 'plan.json'], { cwd: scratch({ 'plan.json': plan }) });
  expect(status).toBe(0);
  expect(stdout).toMatch(/2,3 +no quorum.*2 jobs: 1 passed, 1 with no quorum\./s);
});

test('a scenario that ends behind an established leader passes', () => {
  expect(endOf('check --from spec/scenarios/best-loses.scenario')[1]).toMatch(/^PASS/);
});

test('rules that never elect get no pass either, whatever is left unchecked', () => {
  const cwd = scratch({ 'never.ts': rulesText('termPredicate: () => false') });
  const flags = '--rules never.ts --servers 2 --zxids 0,0 --property one-leader-per-epoch';
  for (const command of [`check ${flags}`, `simulate ${flags} --runs 2`])
    expect(endOf(command, { cwd })).toEqual([0, expect.stringMatching(/^NO LEADER/)]);
});
