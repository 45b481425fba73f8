import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { EXECUTABLE, flecheck, ROOT, scratch } from '../../support/cli.js';
import { JAR, withJava } from '../conform/java.js';

const RUN = ['run', join(ROOT, 'reports/findings/zookeeper-4040.scenario'), '--live', '--jar', JAR];
const PATIENCE = { timeout: 120_000, interval: 50 };

/** The processes that are not zombies, each with its parent and its command line. */
function processes() {
  return execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,stat=,args='], { encoding: 'utf8' })
    .split('\n')
    .map((line) => line.trim().split(/ +/))
    .filter(([, , state]) => state && !state.startsWith('Z'))
    .map(([pid, parent, , ...args]) => ({ pid: Number(pid), parent: Number(parent), args: args.join(' ') }));
}

/** Starts the command, and gives it back once its supervisor and three servers run. */
async function midRun() {
  const TMPDIR = scratch();
  const child = spawn(process.execPath, [EXECUTABLE, ...RUN], { env: { ...process.env, TMPDIR } });
  let stderr = '';
  child.stderr.on('data', (text) => (stderr += text));
  const children = () =>
    processes().filter(({ parent, args }) => parent === child.pid && args.includes('quorum.'));
  await vi.waitFor(() => expect(children().length).toBeGreaterThanOrEqual(4), PATIENCE);
  const started = children();
  expect(readdirSync(TMPDIR)).toHaveLength(1);
  const left = () => [
    ...processes().filter(({ pid }) => started.some((one) => one.pid === pid)),
    ...readdirSync(TMPDIR),
  ];
  return { child, started, left, stderr: () => stderr };
}

withJava('no process or folder outlives the command', () => {
  test('after Ctrl-C, which gives no answer', async () => {
    const { child, left, stderr } = await midRun();
    child.kill('SIGINT');
    expect(await once(child, 'close')).toEqual([3, null]);
    expect(stderr()).toContain('flecheck: interrupted, so there is no answer');
    expect(left()).toEqual([]);
  });

  test('after SIGKILL', async () => {
    const { child, left } = await midRun();
    child.kill('SIGKILL');
    await vi.waitFor(() => expect(left()).toEqual([]), PATIENCE);
  });

  test.each(['Supervisor', 'Launcher'])('after the death of a %s, which is no mismatch', async (program) => {
    const { child, started, left, stderr } = await midRun();
    process.kill(started.find(({ args }) => args.includes(program)).pid, 'SIGKILL');
    expect(await once(child, 'close')).toEqual([2, null]);
    expect(stderr()).toContain('the Java driver died (SIGKILL)');
    expect(left()).toEqual([]);
  });

  test('a jar that is none is one line', () => {
    const TMPDIR = scratch();
    const jar = join(scratch({ 'zookeeper.jar': 'text' }), 'zookeeper.jar');
    const { status, stderr } = flecheck([...RUN.slice(0, -1), jar], { env: { ...process.env, TMPDIR } });
    expect(stderr).toBe(`flecheck: ${jar}: it, or a jar beside it, is not a readable jar\n`);
    expect(status).toBe(2);
    expect(readdirSync(TMPDIR)).toEqual([]);
  });
});
