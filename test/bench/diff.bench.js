import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { measure } from './measure.js';

const BY_ID = `import { defineRules } from 'flecheck';
export default defineRules('3.9', () => ({
  totalOrderPredicate: (candidate, current) => candidate.leader > current.leader,
}));
`;

function diffOfVoteOrder(name, flags, limit) {
  return {
    name: `diff of 3.9 and a changed totalOrderPredicate, ${name}`,
    target: `a complete answer in under ${limit} s`,
    async run() {
      const folder = mkdtempSync(join(tmpdir(), 'flecheck-'));
      try {
        const file = join(folder, 'by-id.ts');
        writeFileSync(file, BY_ID);
        const { seconds, peakMb, status, stdout } = measure(['diff', '3.9', file, ...flags, '--json']);
        const { complete, decisiveRules } = JSON.parse(stdout);
        return {
          result: `${seconds.toFixed(1)} s, ${Math.round(peakMb)} MB`,
          met: status === 1 && complete && decisiveRules.includes('totalOrderPredicate') && seconds < limit,
        };
      } finally {
        rmSync(folder, { recursive: true });
      }
    },
  };
}

export default [
  diffOfVoteOrder('at its defaults', [], 10),
  diffOfVoteOrder('the election of 5', ['--servers', '5', '--until', 'elected', '--give-ups', '0'], 60),
];
