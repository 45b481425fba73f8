import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { measure } from './measure.js';

function differenceIn(name, rules, flags, limit) {
  return {
    name: `diff of 3.9 and ${name}`,
    target: `a complete answer in under ${limit} s`,
    async run() {
      const folder = mkdtempSync(join(tmpdir(), 'flecheck-'));
      try {
        const file = join(folder, 'rules.ts');
        writeFileSync(file, rules);
        const { seconds, peakMb, status, stdout } = measure(['diff', '3.9', file, ...flags, '--json']);
        const { complete, decisiveRules } = JSON.parse(stdout);
        return {
          result: `${seconds.toFixed(1)} s, ${Math.round(peakMb)} MB`,
          met: status === 1 && complete && decisiveRules.length > 0 && seconds < limit,
        };
      } finally {
        rmSync(folder, { recursive: true });
      }
    },
  };
}

const rulesText = (body) => `import { defineRules } from 'flecheck';
export default defineRules('3.9', (base) => ({ ${body} }));
`;
const BY_ID = rulesText('totalOrderPredicate: (candidate, current) => candidate.leader > current.leader');
const IGNORES_EPOCHS = rulesText(
  'totalOrderPredicate: (a, b, quorum) => base.totalOrderPredicate({ ...a, peerEpoch: 0 }, { ...b, peerEpoch: 0 }, quorum)',
);
const JOINS_LOWER_EPOCH = rulesText(
  "answerEpoch: (...args) => base.answerEpoch(...args).replace('refused', 'repeated')",
);

export default [
  differenceIn('a learner that joins a lower epoch, by widening', JOINS_LOWER_EPOCH, [], 60),
  differenceIn('a vote order that ignores epochs, by widening', IGNORES_EPOCHS, ['--until', 'elected'], 60),
  differenceIn('a changed totalOrderPredicate, at its defaults', BY_ID, [], 10),
  differenceIn(
    'a changed totalOrderPredicate, the election of 5',
    BY_ID,
    ['--servers', '5', '--until', 'elected', '--give-ups', '0'],
    60,
  ),
];
