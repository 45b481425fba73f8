import { spawnSync } from 'node:child_process';
import { closeSync, existsSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { eventually, launch, planText, QUICK, rulesText } from '../features/sweep/plans.js';
import { EXECUTABLE, flecheck, ROOT, scratch } from '../support/cli.js';
import { needs } from '../support/needs.js';

const SMALL = ['--zxids', '0,0,0', '--until', 'elected'];
const SAME = 'sameVote: (a, b) => base.sameVote(a, b)';
const THREADS = "import { isMainThread } from 'node:worker_threads';";
const READ = "import { readFile } from 'node:fs/promises';";
const LATE = `${READ} readFile('missing.json');`;

/** Pauses once on the main thread, so that the job goes on to use a second one. */
const inThread = (fault) =>
  rulesText(
    `totalOrderPredicate: (a, b, quorum) => {
      if (!isMainThread) { ${fault} }
      else if (isFirst) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 400);
      isFirst = false;
      return base.totalOrderPredicate(a, b, quorum);
    }`,
    `${THREADS} import { writeFileSync } from 'node:fs'; let isFirst = true;`,
  );

const folderWith = (rules, job = {}) =>
  scratch({
    'mine.ts': rules,
    'story.txt': 'servers 3\nstart all\nsettle\n',
    'plan.json': planText({ name: 'mine', ...QUICK, rules: 'mine.ts', ...job }),
  });

function expectOneLine({ status, stderr }, code, pattern) {
  expect(stderr).toMatch(/^flecheck: .*\n$/);
  expect(stderr).toMatch(pattern);
  expect(status).toBe(code);
}

describe('a rules file cannot forge a verdict', () => {
  test.each([
    ['check', '--rules', 'mine.ts'],
    ['diff', '3.9', 'mine.ts', ...SMALL],
    ['simulate', '--rules', 'mine.ts'],
    ['run', 'story.txt', '--rules', 'mine.ts'],
    ['sweep', 'plan.json'],
  ])('by exiting in a rule of %s', (...args) => {
    const run = flecheck(args, { cwd: folderWith(rulesText('totalOrderPredicate: () => process.exit(0)')) });
    expectOneLine(run, 2, /mine\.ts: totalOrderPredicate called process\.exit/);
    expect(run.stdout).toBe('');
  });

  test.each([
    ['rules', 'mine.ts'],
    ['conform', '--jar', 'none.jar', '--rules', 'mine.ts'],
    ['worker', '--redis', 'unused', '--rules', 'mine.ts'],
  ])('by exiting while %s loads it', (...args) => {
    const run = flecheck(args, { cwd: folderWith(rulesText('', 'process.exit(1);')) });
    expectOneLine(run, 2, /mine\.ts: the code that loads it called process\.exit/);
  });

  test.each([
    [LATE, ['check', '--rules', 'mine.ts'], /mine\.ts: code that it left running failed with Error: ENOENT/],
    [LATE, ['rules', 'mine.ts'], /mine\.ts: .*ENOENT/],
    [LATE, ['sweep', 'plan.json'], /mine\.ts: .*ENOENT/],
    [
      `${THREADS} ${READ} if (!isMainThread) readFile('missing.json');`,
      ['sweep', 'plan.json'],
      /mine\.ts: .*ENOENT/,
    ],
    ["setTimeout(() => { throw new Error('late'); });", ['rules', 'mine.ts'], /mine\.ts:2: .*Error: late/],
    ['Promise.reject(7);', ['rules', 'mine.ts'], /mine\.ts: .*failed with 7/],
    ['setTimeout(() => process.exit(0));', ['check', '--rules', 'mine.ts'], /mine\.ts: .*process\.exit/],
  ])('with %s in %j', (preamble, args, pattern) => {
    expectOneLine(flecheck(args, { cwd: folderWith(rulesText(SAME, preamble)) }), 2, pattern);
  });

  test('by exiting on a thread of a search', () => {
    const cwd = folderWith(inThread('process.exit(0);'));
    const run = flecheck(['check', '--rules', 'mine.ts', '--workers', '2'], { cwd });
    expectOneLine(run, 2, /mine\.ts: totalOrderPredicate called process\.exit/);
  });

  test('by setting the exit code, and its timer does not keep the process alive', () => {
    const preamble = "setInterval(() => {}, 1000); process.on('exit', () => { process.exitCode = 0; });";
    const cwd = folderWith(rulesText('termPredicate: () => true', preamble));
    const run = flecheck(['check', '--rules', 'mine.ts', ...SMALL, '--stop-at-violation'], { cwd });
    expect(run).toMatchObject({ status: 1, stderr: '', stdout: expect.stringContaining('FAIL') });
  });
});

describe('a rule that loops for ever gives no answer', () => {
  const LOOP = rulesText(
    "totalOrderPredicate: () => { require('node:fs').writeFileSync('looping', ''); for (;;); }",
  );
  const STUCK = /mine\.ts: totalOrderPredicate seems to loop for ever/;

  test('in a story', () => {
    expectOneLine(flecheck(['run', 'story.txt', '--rules', 'mine.ts'], { cwd: folderWith(LOOP) }), 3, STUCK);
  });

  test('in a check that is sent SIGTERM', async () => {
    const cwd = folderWith(LOOP);
    const run = launch(ROOT, ['check', '--rules', 'mine.ts'], cwd);
    await eventually(() => expect(existsSync(join(cwd, 'looping'))).toBe(true));
    run.child.kill('SIGTERM');
    expectOneLine(await run.ended, 3, STUCK);
  });

  test('on a thread of a search, after Ctrl-C', async () => {
    const cwd = folderWith(inThread("writeFileSync('looping', ''); for (;;);"));
    const run = launch(ROOT, ['check', '--rules', 'mine.ts', '--workers', '2'], cwd);
    await eventually(() => expect(existsSync(join(cwd, 'looping'))).toBe(true));
    run.child.kill('SIGINT');
    expectOneLine(await run.ended, 3, STUCK);
  });

  test("in a sweep's job with a time limit", () => {
    const run = flecheck(['sweep', 'plan.json'], { cwd: folderWith(LOOP, { 'max-seconds': 1 }) });
    expect(run).toMatchObject({ status: 3, stderr: expect.stringMatching(STUCK) });
  });
});

needs('/dev/full', existsSync('/dev/full'))('output that cannot be written', () => {
  const WARNS = ['check', ...SMALL, '--outcomes', '--max-states', '1'];
  function full() {
    const descriptor = openSync('/dev/full', 'w');
    onTestFinished(() => closeSync(descriptor));
    return descriptor;
  }

  test.each([['check', ...SMALL], ['rules', '--json'], ['--help']])('is a failure of %s', (...args) => {
    expectOneLine(flecheck(args, { stdio: ['ignore', full(), 'pipe'] }), 2, /stdout: .*no space left/);
  });

  test('is a failure if only its beginning fits', () => {
    const args = ['-c', 'ulimit -f 1; exec "$@" > listing', 'sh', process.execPath, EXECUTABLE, 'rules'];
    expectOneLine(spawnSync('sh', args, { cwd: scratch(), encoding: 'utf8' }), 2, /stdout: .*too large/);
  });

  test('changes nothing if it is a warning, or if its reader has gone', async () => {
    expect(flecheck(WARNS)).toMatchObject({ status: 3, stderr: expect.stringContaining('warning') });
    expect(flecheck(WARNS, { stdio: ['ignore', 'pipe', full()] }).status).toBe(3);
    for (const [args, status] of [
      [WARNS, 3],
      [['rules'], 0],
      [['chek'], 2],
    ]) {
      const { child, ended } = launch(ROOT, args, ROOT);
      child.stdout.destroy();
      child.stderr.destroy();
      expect((await ended).status).toBe(status);
    }
  });
});
