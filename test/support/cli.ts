import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const EXECUTABLE = join(ROOT, 'dist/src/cli/main.js');

/** A command prints these lines on stderr only if it runs for long, which depends on the machine. */
export function withoutProgress(stderr) {
  return stderr
    .replace(/^safe order: .*\n/gm, '')
    .replace(/^[a-z0-9-]+: (holds|violated|possible|unreachable|incomplete)\n/gm, '')
    .replace(/^[\d,]+ s, (.* states, .*|\d+ steps on real servers)\n/gm, '');
}

/** Runs the built command. `options` are those of `spawnSync`, such as `input`, `cwd` and `env`. */
export function flecheck(args, options = {}) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [EXECUTABLE, ...args], {
    cwd: ROOT,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
    ...options,
  });
  return { status, stdout, stderr: stderr && withoutProgress(stderr) };
}

/** A folder holding the given files, removed when the test ends. */
export function scratch(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'flecheck-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  return folder;
}
