import { expect, test } from 'vitest';
import { flecheck, scratch } from '../../support/cli.js';
import { planText } from './plans.js';

test('a sweep at the depth replicated tells a bug of the sync from its fix', () => {
  const matrix = { rules: ['3.8.4', '3.8.5'], zxids: '1.1,1.1,1.2', down: 1, until: 'replicated' };
  const cwd = scratch({ 'plan.json': planText(matrix) });
  const { status, stdout } = flecheck(['sweep', 'plan.json', '--json', '--workers', '1'], { cwd });
  expect(status).toBe(1);
  expect(JSON.parse(stdout).jobs).toMatchObject([
    { release: '3.8.4', failed: ['no-needless-election'] },
    { release: '3.8.5', result: 'passed', verdicts: { 'replicas-agree': 'holds' } },
  ]);
});
