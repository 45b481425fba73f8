import { appendFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { commandOf } from '../../../src/features/sweep/result.js';
import { flecheck, ROOT, scratch } from '../../support/cli.js';
import {
  GATED,
  HIGHEST_ID_WINS,
  install,
  LOWEST_ID_WINS,
  launch,
  planText,
  QUICK,
  rulesText,
  savedIn,
  untilBlocked,
} from './plans.js';

const zooCfg = (...ids) =>
  `dataDir=/d\ninitLimit=5\nsyncLimit=2\nclientPort=2181\n${ids.map((id) => `server.${id}=zk${id}:2888:3888\n`).join('')}`;
const jobsOf = ({ stdout }) => JSON.parse(stdout).jobs;

test('the library gives the document of the command, and writes nothing', async () => {
  const cwd = scratch({ 'plan.json': planText({ ...QUICK, servers: 2, zxids: '0,0' }) });
  const { sweep } = await import(join(ROOT, 'dist/src/index.js'));
  const result = await sweep(join(cwd, 'plan.json'), { workers: 1 });
  expect(readdirSync(cwd)).toEqual(['plan.json']);
  expect(result).toEqual(JSON.parse(flecheck(['sweep', 'plan.json', '--json'], { cwd }).stdout));
});

test('each row is what check says, in the same bytes on any number of threads', () => {
  const cwd = scratch({
    'plan.json': planText(
      { ...QUICK, crashes: [0, 1] },
      { ...QUICK, rules: 'low.ts', config: 'zoo.cfg' },
      { rules: 'ZOOKEEPER-975', zxids: '0,0,0' },
    ),
    'low.ts': LOWEST_ID_WINS,
    'zoo.cfg': zooCfg(4, 5, 6),
  });
  const run = flecheck(['sweep', join(cwd, 'plan.json'), '--json', '--workers', '3']);
  expect(run).toMatchObject({ status: 1, stderr: '' });
  const jobs = jobsOf(run);
  expect(jobs.slice(0, 3).map(({ outcomes, possibleLeaders }) => [outcomes, possibleLeaders])).toEqual([
    [38, [2, 3]],
    [99, [2, 3]],
    [38, [4, 5]],
  ]);
  const report = JSON.parse(
    flecheck(['check', '--rules', 'ZOOKEEPER-975', '--zxids', '0,0,0', '--json']).stdout,
  );
  expect(jobs[3]).toMatchObject({
    result: 'failed',
    failed: ['elected-by-quorum'],
    verdicts: Object.fromEntries(report.properties.map(({ name, verdict }) => [name, verdict])),
    establishedLeaders: report.establishedLeaders,
    outcomes: report.stats.outcomes,
  });
  expect(run.stdout).not.toMatch(/seconds|states/);
  expect(flecheck(['sweep', 'plan.json', '--json', '--workers', '1'], { cwd }).stdout).toBe(run.stdout);
  expect(existsSync(join(cwd, 'plan.json.progress'))).toBe(false);
});

test('--expect passes a pinned violation, and fails on what changed', () => {
  const cwd = scratch({
    'plan.json': planText({ ...QUICK, rules: ['ZOOKEEPER-975', 'r.ts'] }),
    'r.ts': HIGHEST_ID_WINS,
  });
  const first = flecheck(['sweep', 'plan.json', '--out', 'pinned', '--format', 'markdown'], { cwd });
  expect(first.status).toBe(1);
  expect(readFileSync(join(cwd, 'pinned/sweep.md'), 'utf8')).toBe(first.stdout);
  const gate = (...more) =>
    flecheck(['sweep', 'plan.json', '--expect', 'pinned/sweep.json', ...more], { cwd });
  expect(gate()).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('No drift from pinned/sweep.json.'),
  });

  writeFileSync(join(cwd, 'r.ts'), LOWEST_ID_WINS);
  const run = gate('--json');
  expect(run.status).toBe(1);
  expect(JSON.parse(run.stdout).drift).toEqual([
    {
      flags: { ...QUICK, rules: 'r.ts' },
      kind: 'changed',
      changes: [{ of: 'possibleLeaders', expected: [2, 3], actual: [1, 2] }],
    },
  ]);
});

describe('resuming', () => {
  test.each(['SIGINT', 'SIGKILL'])('after %s, only the unfinished jobs are run', async (signal) => {
    const installed = install();
    const cwd = scratch({
      'plan.json': planText({ ...QUICK, rules: ['3.9', 'gated.ts', '3.4'] }),
      'gated.ts': GATED,
    });
    const args = ['sweep', 'plan.json', '--json', '--workers', '1', '--out', 'out'];
    const first = launch(installed, args, cwd);
    await untilBlocked(cwd);
    first.child.kill(signal);
    const stopped = await first.ended;
    if (signal === 'SIGINT') {
      expect(stopped.status).toBe(3);
      expect(jobsOf(stopped).map(({ result }) => result)).toEqual(['passed', 'incomplete', 'incomplete']);
    }
    expect(savedIn(join(cwd, 'out'))).toEqual([]);

    // Only a stored answer can have this count.
    const [saved, ...others] = savedIn(join(cwd, 'plan.json.progress')).map((file) =>
      join(cwd, 'plan.json.progress', file),
    );
    expect(others).toEqual([]);
    writeFileSync(saved, readFileSync(saved, 'utf8').replace('"outcomes":38', '"outcomes":1234'));
    writeFileSync(join(cwd, 'go'), '');
    const second = await launch(installed, args, cwd).ended;
    expect(second).toMatchObject({ status: 0, stderr: '1 of 3 jobs were finished before\n' });
    expect(jobsOf(second).map(({ outcomes }) => outcomes)).toEqual([1234, 38, 38]);
    expect(existsSync(join(cwd, 'plan.json.progress'))).toBe(false);
  });

  test('nothing is reused from other rules, another ensemble, another scenario or another build', async () => {
    const installed = install();
    const cwd = scratch({
      'plan.json': planText(
        { ...QUICK, rules: 'r.ts' },
        { ...QUICK, config: 'zoo.cfg' },
        { from: 's.scenario', until: 'elected' },
        QUICK,
      ),
      'r.ts': rulesText('totalOrderPredicate: wins', "import { wins } from './wins.ts';"),
      'wins.ts': 'export const wins = (a, b) => a.leader > b.leader;',
      'zoo.cfg': zooCfg(4, 5, 6),
      's.scenario': 'servers 1\nstart 1\n',
    });
    const sweep = () => launch(installed, ['sweep', 'plan.json', '--json', '--cache', 'cache'], cwd).ended;
    const leaders = (run) => jobsOf(run).map(({ possibleLeaders }) => possibleLeaders.join());
    expect(leaders(await sweep())).toEqual(['2,3', '5,6', '1', '2,3']);
    expect((await sweep()).stderr).toBe('4 of 4 jobs were finished before\n');

    writeFileSync(join(cwd, 'wins.ts'), 'export const wins = (a, b) => a.leader < b.leader;');
    writeFileSync(join(cwd, 'zoo.cfg'), zooCfg(7, 8, 9));
    writeFileSync(join(cwd, 's.scenario'), 'servers 2\nstart 1\nstart 2\n');
    const edited = await sweep();
    expect(edited.stderr).toBe('1 of 4 jobs were finished before\n');
    expect(leaders(edited)).toEqual(['1,2', '8,9', '2', '2,3']);

    appendFileSync(join(installed, 'dist/spec/server/vote.js'), '\n');
    expect(await sweep()).toEqual({ ...edited, stderr: '' });
  });

  test('a job that a limit cut short is not kept, and a damaged answer is not believed', async () => {
    const installed = install();
    const cwd = scratch({ 'plan.json': planText({ ...QUICK, 'max-states': [null, 5] }) });
    const sweep = (...more) => launch(installed, ['sweep', 'plan.json', '--json', ...more], cwd).ended;
    const first = await sweep('--out', 'out');
    expect(first.status).toBe(3);
    expect(jobsOf(first)[1]).toMatchObject({ result: 'incomplete', stoppedBy: 'max-states', outcomes: null });
    const saved = savedIn(join(cwd, 'plan.json.progress'));
    expect(saved).toHaveLength(1);
    writeFileSync(join(cwd, 'plan.json.progress', saved[0]), '{"result":"passed"');
    const second = await sweep('--expect', 'out/sweep.json');
    expect(second).toMatchObject({
      status: 3,
      stderr: 'warning: out/sweep.json has jobs that did not finish, so it pins little of them\n',
    });
    expect(jobsOf(second)).toEqual(jobsOf(first));
  });

  test('a rules file that is edited during its job gives no answer', async () => {
    const cwd = scratch({ 'plan.json': planText({ ...QUICK, rules: 'gated.ts' }), 'gated.ts': GATED });
    const run = launch(install(), ['sweep', 'plan.json'], cwd);
    await untilBlocked(cwd);
    writeFileSync(join(cwd, 'gated.ts'), LOWEST_ID_WINS);
    writeFileSync(join(cwd, 'go'), '');
    expect(await run.ended).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('gated.ts: it has changed'),
    });
    expect(savedIn(join(cwd, 'plan.json.progress'))).toEqual([]);
  });

  test('a sweep that cannot store its progress still answers', async () => {
    const cwd = scratch({ 'plan.json': planText(QUICK), 'plan.json.progress': 'mine' });
    const run = await launch(install(), ['sweep', 'plan.json'], cwd).ended;
    expect(run).toMatchObject({ status: 0, stderr: expect.stringContaining('could not be resumed') });
    expect(readFileSync(join(cwd, 'plan.json.progress'), 'utf8')).toBe('mine');
  });
});

test('jobs that run out of memory end as incomplete', () => {
  const cwd = scratch({ 'plan.json': planText({ servers: [5, 6], crashes: 2, reductions: 'none' }) });
  const run = flecheck(['sweep', 'plan.json', '--json', '--max-memory', '50', '--workers', '2'], { cwd });
  expect(run.status).toBe(3);
  expect(jobsOf(run).map(({ stoppedBy }) => stoppedBy)).toEqual(['max-memory', 'max-memory']);
  expect(existsSync(join(cwd, 'plan.json.progress'))).toBe(false);
});

test.each([
  [
    { servers: [3, 4], zxids: '0,0,0' },
    [],
    'plan.json, line 5: matrices[0]: --zxids has 3 values, for 4 voters (in `flecheck check --servers 4 --zxids 0,0,0`)',
  ],
  [{ ...QUICK, rules: 'throws.ts' }, [], 'boom'],
  [QUICK, ['--expect', 'plan.json'], 'plan.json, line 2: format: expected "flecheck-sweep"'],
  [QUICK, ['--workers', '0'], '--workers takes one whole number'],
  [QUICK, ['--queue', 'q'], 'queue -> redis'],
])('bad input %# is one line and exit code 2', (matrix, flags, message) => {
  const throws = rulesText("termPredicate() { throw new Error('boom'); }");
  const cwd = scratch({ 'plan.json': planText(matrix), 'throws.ts': throws });
  const run = flecheck(['sweep', 'plan.json', ...flags], { cwd });
  expect(run).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(message) });
  expect(run.stderr).toMatch(/^flecheck: .*\n$/);
});

test('a plan can change membership and use tcp, and its switches are written as switches', () => {
  const cwd = scratch({
    'plan.json': planText(
      { servers: 1, 'next-config': 'next.cfg', rolling: [false, true] },
      {
        ...QUICK,
        servers: 2,
        zxids: '0,0',
        network: 'tcp',
        'wildcard-addresses': true,
        'connection-faults': 1,
      },
    ),
    'next.cfg': zooCfg(1, 2, 3),
  });
  const { stdout } = flecheck(['sweep', 'plan.json', '--workers', '1', '--out', 'out'], { cwd });
  const { jobs } = JSON.parse(readFileSync(join(cwd, 'out/sweep.json'), 'utf8'));
  expect(jobs.slice(0, 2).map(({ verdicts }) => verdicts['history-survives'])).toEqual(['holds', 'violated']);
  expect(jobs.map(({ safeOrders }) => safeOrders)).toEqual([undefined, 4, undefined]);
  expect(commandOf(jobs[1].flags)).toBe(
    'flecheck check --servers 1 --next-config next.cfg --rolling --writes 0',
  );
  expect(stdout).toContain('--network tcp --connection-faults 1 --wildcard-addresses --until elected');
});

test('a rolling change in a plan has no write unless it asks, and its pass says so', () => {
  const shrink = { servers: 3, 'next-servers': 1, rolling: true, order: '2,1,3' };
  const cwd = scratch({ 'plan.json': planText(shrink, { ...shrink, writes: [null, 1] }) });
  const { stdout } = flecheck(['sweep', 'plan.json', '--workers', '1'], { cwd });
  const command = 'flecheck check --servers 3 --next-servers 1 --rolling --order 2,1,3';
  expect(stdout).toContain(`${command} --writes 0\n`);
  expect(stdout).toContain(`${command}\n`);
  expect(stdout).toMatch(/^ *0 +passed; no client wrote /m);
  expect(stdout).toMatch(/^ *1 +FAILED:/m);
});
