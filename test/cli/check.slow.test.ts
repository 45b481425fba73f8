import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { describe, expect, it, onTestFinished } from 'vitest';
import { reportSchema } from '../../src/documents/report-schema.js';
import { verdictsOf } from '../features/check/checking.js';
import { EXECUTABLE, flecheck, scratch } from '../support/cli.js';

const ELECTION = '--zxids 0,0,0 --until elected';
const ENDLESS = '--servers 7 --crashes 2 --give-ups 2 --zxids 0,0,0,0,0,0,0';

const rulesFile = (rules, before = '') =>
  `import { defineRules } from 'flecheck';\n${before}\nexport default defineRules('3.9', (base) => ({ ${rules} }));`;
const BY_ID = rulesFile('totalOrderPredicate: (candidate, current) => candidate.leader > current.leader');
const serverLines = (count) =>
  Array.from({ length: count }, (_, at) => `server.${at + 1}=zk${at + 1}:2888:3888\n`).join('');

function check(flags, cwd = undefined) {
  return flecheck(['check', ...flags.split(' ')], cwd && { cwd });
}

function checkJson(flags, cwd = undefined) {
  const { status, stdout } = check(`${flags} --json`, cwd);
  return { status, report: reportSchema.parse(JSON.parse(stdout)) };
}

function expectNoAnswer(report, stoppedBy) {
  expect(report).toMatchObject({ complete: false, stoppedBy });
  expect(Object.values(verdictsOf(report))).not.toContain('holds');
  expect(Object.values(verdictsOf(report))).not.toContain('unreachable');
}

describe('a finished search', () => {
  it('names its bounds, who can win, and what it never reached', () => {
    const { status, stdout, stderr } = check(ELECTION);
    expect([status, stderr]).toEqual([0, '']);
    expect(stdout).toMatch(/Can be elected: +2, 3\n/);
    expect(stdout).toMatch(/0 crashes, 0 give-ups/);
    expect(stdout).toMatch(/holds +elected-has-history +could not have failed/);
    expect(stdout).toMatch(/\n\n\d+ branches of the rules were never reached; --verbose .*\n\n/);
    expect(stdout).not.toContain('lower-round');
    expect(check(`${ELECTION} --verbose`).stdout).toMatch(/--give-ups 1: .*lower-round/);
    expect(stdout).toMatch(/^PASS/m);
  });

  it('gives one JSON document, with only the properties asked for', () => {
    const { status, report } = checkJson(`${ELECTION} --property two-leading --property elected-by-quorum`);
    expect(status).toBe(0);
    expect(report).toMatchObject({
      complete: true,
      config: { voters: [1, 2, 3], observers: [], rules: '3.9.5', network: 'any' },
      stats: { outcomes: 38 },
      possibleLeaders: [2, 3],
    });
    expect(verdictsOf(report)).toEqual({ 'elected-by-quorum': 'holds', 'two-leading': 'possible' });
  });

  it('--outcomes prints one a line, sorted, and nothing else', () => {
    const lines = check(`${ELECTION} --down 1 --outcomes`).stdout.trimEnd().split('\n');
    expect(lines).toEqual([
      '1:DOWN 2:FOLLOWING/1/3 3:LEADING/1/3',
      '1:DOWN 2:FOLLOWING/1/3 3:LOOKING/1/3',
      '1:DOWN 2:LOOKING/1/2 3:LOOKING/1/3',
      '1:DOWN 2:LOOKING/1/3 3:LEADING/1/3',
      '1:DOWN 2:LOOKING/1/3 3:LOOKING/1/3',
    ]);
  });

  it('exits 1 on a violation, and --out writes the report and traces that replay', () => {
    const folder = scratch({ 'by-id.ts': BY_ID });
    const { status, stdout } = check('--rules by-id.ts --until elected --out new/out', folder);
    expect(status).toBe(1);
    expect(stdout).toMatch(/^FAIL: elected-has-history is violated/m);

    const read = (name) => JSON.parse(readFileSync(join(folder, 'new/out', name), 'utf8'));
    const traced = reportSchema.parse(read('report.json')).properties.filter(({ trace }) => trace);
    expect(readdirSync(join(folder, 'new/out')).sort()).toEqual(
      ['report.json', ...traced.map(({ name }) => `${name}.trace.json`)].sort(),
    );
    for (const { name, trace } of traced) expect(read(`${name}.trace.json`)).toEqual(trace);
    const [, command] = stdout.match(/^Replay it: flecheck (.*)$/m);
    expect(flecheck(command.split(' '), { cwd: folder }).status).toBe(0);
  });

  it('--config takes the voters, observers and weights of a zoo.cfg', () => {
    const config = `${serverLines(3)}server.9=zk9:2888:3888:observer\ngroup.1=1:2:3\nweight.3=0\n`;
    const { report } = checkJson('--config zoo.cfg --until elected', scratch({ 'zoo.cfg': config }));
    expect(report).toMatchObject({
      config: { voters: [1, 2, 3], observers: [9], minimalQuorums: [[1, 2]] },
      possibleLeaders: [1, 2],
    });
  });

  it('--from explores from where a scenario ends, whose own faults cost nothing', () => {
    const story =
      'servers 3\nestablished 2 epoch=1\ndisk 1 zxid=1.3\ndisk 2 zxid=1.3\ndisk 3 zxid=1.1\ncrash 2\n';
    const folder = scratch({ 'lost.scenario': story });
    const { status, report } = checkJson('--from lost.scenario --give-ups 2 --until elected', folder);
    expect([status, report.config.from, report.possibleLeaders]).toEqual([0, 'lost.scenario', [1, 2]]);
  });

  it('warns of disks that no history leaves', () => {
    const { stderr } = check('--zxids 1.1,1.1,1.1 --accepted-epochs 0,1,1 --until elected');
    expect(stderr).toMatch(/server 1 has acceptedEpoch 0, below its currentEpoch 1/);
  });

  it('gives the same bytes on any number of threads', () => {
    // Each thread loads the rules for itself, and leaves its mark. The pause makes the job long enough for them.
    const mark = `import { writeFileSync } from 'node:fs';
      import { threadId } from 'node:worker_threads';
      writeFileSync(\`thread-\${threadId}\`, '');
      let isSlow = threadId === 0;
      const pause = () => { if (isSlow) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 400); isSlow = false; };`;
    const rules =
      'termPredicate: (tally, vote, quorum) => (pause(), base.termPredicate(tally, vote, quorum) && tally.size > 2)';
    const [one, three] = [1, 3].map((workers) => {
      const folder = scratch({ 'rules.ts': rulesFile(rules, mark) });
      const { stdout } = check(
        `--rules rules.ts --until elected --outcomes --json --workers ${workers}`,
        folder,
      );
      const threads = readdirSync(folder).filter((name) => name.startsWith('thread-')).length;
      return { threads, bytes: stdout.replace(/"seconds": ?[\d.]+/, '') };
    });
    expect([one.threads, three.threads > 1]).toEqual([1, true]);
    expect(one.bytes).toContain('"complete": true');
    expect(three.bytes).toBe(one.bytes);
  });
});

describe('a search that is stopped', () => {
  it.each([
    ['max-states', `${ENDLESS} --max-states 100`],
    ['max-states', '--until elected --without grouping --max-states 200'],
    ['max-seconds', `${ENDLESS} --max-seconds 0.3`],
    ['max-seconds', '--servers 7 --max-seconds 1 --workers 2'],
    ['max-memory', `${ENDLESS} --max-memory 20`],
  ])('at --%s exits 3, and nothing holds: %s', (limit, flags) => {
    const { status, report } = checkJson(flags);
    expect(status).toBe(3);
    expectNoAnswer(report, limit);
  });

  it('says so in text, and beside a list of outcomes', () => {
    const { stdout } = check(`${ENDLESS} --max-states 100`);
    expect(stdout).toMatch(/^NO ANSWER: .*--max-states/m);
    expect(stdout).not.toMatch(/holds|PASS/);
    expect(check(`${ENDLESS} --max-states 100 --outcomes`)).toMatchObject({
      status: 3,
      stderr: expect.stringContaining('there may be more outcomes'),
    });
  });

  it('exits 1 if it has found a violation by then', () => {
    const folder = scratch({ 'alone.ts': rulesFile('termPredicate: () => true') });
    const { status, report } = checkJson(
      '--rules alone.ts --zxids 0,0,0 --give-ups 3 --max-states 200',
      folder,
    );
    expect([status, verdictsOf(report)['elected-by-quorum']]).toEqual([1, 'violated']);
    expectNoAnswer(report, 'max-states');
  });

  it.skipIf(process.platform === 'win32')('by Ctrl-C prints the partial report', async () => {
    const mark = "import { writeFileSync } from 'node:fs';\nwriteFileSync('begun', '');";
    const cwd = scratch({ 'rules.ts': rulesFile('', mark) });
    const flags = `check ${ENDLESS} --rules rules.ts --json`.split(' ');
    const child = spawn(process.execPath, [EXECUTABLE, ...flags], { cwd });
    onTestFinished(() => void child.kill('SIGKILL'));
    const ending = Promise.all([text(child.stdout), once(child, 'close')]);
    while (!existsSync(join(cwd, 'begun')) && child.exitCode === null) await setTimeout(50);
    child.kill('SIGINT');
    const [stdout, [status]] = await ending;
    expect(status).toBe(3);
    expectNoAnswer(JSON.parse(stdout), 'interrupt');
  });
});

describe('bad input', () => {
  const files = {
    binary: Buffer.from([0xca, 0xfe, 0xba, 0xbe, 0, 0, 0, 0x41, 0, 1, 2, 0xff]),
    'huge.cfg': serverLines(12),
    'one.cfg': serverLines(1),
    'three.cfg': serverLines(3),
    'ok.scenario': 'servers 3\nstart 1\n',
  };

  it.each([
    ['--servers abc', '--servers'],
    ['--servers 12', '11'],
    ['--servers 3 --servers 5', '--servers'],
    ['--servers 3 --config three.cfg', 'not both'],
    ['--crashes', 'crashes'],
    ['--crashs 1', 'crashs'],
    ['--zxids 1,2', '2 values'],
    ['--zxids 0x7fffffff00000001,0,1', 'is 2147483647; the limit is 2147482647'],
    ['--zxids 1.4294967296,0,1', 'a counter up to 4294967295'],
    ['--servers 1 --leader-lost 1', 'flecheck: --leader-lost: no server is left'],
    ['--down 1,2 --leader-lost 3', '--down with --leader-lost: no server is left'],
    ['--rules 2.0', '2.0'],
    ['--config missing.cfg', 'missing.cfg'],
    ['--config binary', 'binary'],
    ['--config huge.cfg', '12 voters'],
    ['--config one.cfg', 'standalone'],
    ['--from missing.scenario', 'missing.scenario'],
    ['--from binary', 'binary'],
    ['--from ok.scenario --down 1', '--from'],
    [`${ENDLESS} --out binary/inside`, 'binary'],
  ])('%s gets one line and exit code 2', (flags, named) => {
    const { status, stdout, stderr } = check(flags, scratch(files));
    expect([status, stdout]).toEqual([2, '']);
    expect(stderr.split('\n').filter((line) => line && !line.includes('warning'))).toEqual([
      expect.stringContaining(named),
    ]);
  });
});
