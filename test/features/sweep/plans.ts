import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { ROOT, scratch, withoutProgress } from '../../support/cli.js';

export const QUICK = { zxids: '0,0,0', until: 'elected' };

export function planText(...matrices) {
  return JSON.stringify({ format: 'flecheck-plan', version: 1, matrices }, null, 2);
}

export function rulesText(body, preamble = '') {
  return `import { defineRules } from 'flecheck';\n${preamble}\nexport default defineRules('3.9', (base) => ({ ${body} }));\n`;
}

export const LOWEST_ID_WINS = rulesText('totalOrderPredicate: (a, b) => a.leader < b.leader');
export const HIGHEST_ID_WINS = rulesText('totalOrderPredicate: (a, b) => a.leader > b.leader');

/** Today's rules, but a job blocks its thread, and says so, until the working folder has a file `go`. */
export const GATED = rulesText(
  '',
  `import { existsSync, writeFileSync } from 'node:fs';
import { isMainThread } from 'node:worker_threads';
if (!isMainThread && !existsSync('go')) {
  writeFileSync('blocked', '');
  while (!existsSync('go')) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
}`,
);

export function eventually(test) {
  return vi.waitFor(test, { timeout: 120_000, interval: 25 });
}

export function untilBlocked(folder) {
  return eventually(() => expect(existsSync(join(folder, 'blocked'))).toBe(true));
}

export function savedIn(folder) {
  return existsSync(folder) ? readdirSync(folder).filter((file) => file.endsWith('.json')) : [];
}

/** A copy of the built package. Its build id stays the same while the checkout is rebuilt. */
export function installInto(folder, packages = join(ROOT, 'node_modules')) {
  for (const part of ['dist', 'package.json'])
    cpSync(join(ROOT, part), join(folder, part), { recursive: true });
  symlinkSync(packages, join(folder, 'node_modules'));
  return folder;
}

export function install() {
  return installInto(scratch());
}

/** Starts the command. It is killed when the test ends, if it is still running. */
export function launch(installed, args, cwd, env = {}) {
  const child = spawn(process.execPath, [join(installed, 'dist/src/cli/main.js'), ...args], {
    cwd,
    env: { ...process.env, ...env },
  });
  const run = { child, stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr'])
    child[stream].setEncoding('utf8').on('data', (text) => (run[stream] += text));
  run.ended = once(child, 'close').then(([status]) => ({
    status,
    stdout: run.stdout,
    stderr: withoutProgress(run.stderr),
  }));
  run.says = (text) => eventually(() => expect(run.stderr).toContain(text));
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await run.ended;
  });
  return run;
}
