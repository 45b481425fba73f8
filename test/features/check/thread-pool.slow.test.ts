import { readdirSync } from 'node:fs';
import { expect, it } from 'vitest';
import { flecheck, scratch } from '../../support/cli.js';

/** It marks each thread that loads it. The pause makes the job long enough for threads. */
function markingRules(name, condition) {
  return `import { writeFileSync } from 'node:fs';
    import { threadId } from 'node:worker_threads';
    import { defineRules } from 'flecheck';
    writeFileSync(\`mark-${name}-\${threadId}\`, '');
    let calls = 0;
    const pause = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 400);
    export default defineRules('3.9', (base) => ({
      termPredicate(tally, vote, quorum) {
        if (threadId === 0 && ++calls === 2000) pause();
        return base.termPredicate(tally, vote, quorum) && ${condition};
      },
    }));`;
}

it("a diff's second check has the first one's thread, and its own rules there", () => {
  const [one, two] = ['1', '2'].map((workers) => {
    const cwd = scratch({
      'left.ts': markingRules('left', 'true'),
      'right.ts': markingRules('right', 'tally.size > 2'),
    });
    const flags = ['--until', 'elected', '--give-ups', '0', '--json', '--workers', workers];
    const { stdout } = flecheck(['diff', 'left.ts', 'right.ts', ...flags], { cwd });
    const marks = readdirSync(cwd).filter((name) => name.startsWith('mark-'));
    return { marks: marks.sort(), bytes: stdout.replace(/"seconds": ?[\d.]+/g, '"seconds": 0') };
  });
  const worker = two.marks[1].split('-').at(-1);
  expect(two.marks).toEqual(['mark-left-0', `mark-left-${worker}`, 'mark-right-0', `mark-right-${worker}`]);
  expect(JSON.parse(one.bytes)).toMatchObject({ same: false, complete: true });
  expect(two.bytes).toBe(one.bytes);
});

it('threads that are started early neither hide a bad flag nor keep the command alive', () => {
  const refusalOf = (workers) => flecheck(['diff', '3.9', '3.9', '--workers', workers, '--down', '9']);
  expect(refusalOf('1.5')).toMatchObject({ status: 2, stderr: expect.stringContaining('--workers') });
  expect(refusalOf('2')).toMatchObject({ status: 2, stderr: expect.stringContaining('--down') });
});
