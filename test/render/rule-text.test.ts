import { expect, test } from 'vitest';
import { ruleOnSide } from '../../src/features/diff/text/rule-text.js';

test.each([
  [{ rules: '3.9.5' }, /^today's rule$/],
  [{ rules: '3.4.3' }, /^it leads on followers of any round$/],
  [{ rules: 'ZOOKEEPER-1514', release: '3.4.4' }, /^the fault of ZOOKEEPER-1514: A server leads/],
  [{ rules: 'ZOOKEEPER-1514-fixed', release: '3.4.4' }, /^today's rule$/],
  [{ rules: 'mine.ts', release: '3.9.5', changedRules: ['checkLeader'] }, /^its own/],
  [{ rules: 'mine.ts', release: '3.4.3' }, /^not overridden by the file; in 3.4.3, it leads/],
  [{ rules: '9.9.9' }, /^as in 9.9.9$/],
])('checkLeader on the side %j', (config, does) => {
  expect(ruleOnSide('checkLeader', config).does).toMatch(does);
});
