// Installs the package as a user would, in a project outside the checkout.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, scratch } from '../support/cli.js';

const run = (cwd, command, ...args) => execFileSync(command, args, { cwd, encoding: 'utf8', stdio: 'pipe' });

const PROJECT = {
  'package.json': '{ "private": true, "type": "module" }',
  'rules.ts': `import { defineRules } from 'flecheck';
export default defineRules('3.9', () => ({ totalOrderPredicate: (a, b) => a.leader < b.leader }));`,
  'use.ts': `import { check, type Report } from 'flecheck';
const report: Report = await check({ zxids: [0, 0, 0], until: 'elected', rules: 'rules.ts' });
console.log(report.possibleLeaders.join());`,
};

/** What a clone would hold, so that building it does not disturb the `dist` that other tests are running. */
function cleanCopy() {
  const copy = scratch();
  const files = run(ROOT, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard').split('\0');
  for (const file of files.filter((name) => name && existsSync(join(ROOT, name))))
    cpSync(join(ROOT, file), join(copy, file));
  return copy;
}

function expectToWork(source) {
  const project = scratch(PROJECT);
  run(project, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', source);
  const flecheck = (...args) => run(project, 'npx', '--no', 'flecheck', ...args);
  expect(JSON.parse(flecheck('check', '--until', 'elected', '--json')).stats.outcomes).toBe(121);
  expect(
    JSON.parse(
      flecheck('run', 'node_modules/flecheck/spec/scenarios/three-start-in-order.scenario', '--json'),
    ).verdict,
  ).toBe('passed');

  const typeScript = [
    join(ROOT, 'node_modules/.bin/tsc'),
    '--strict',
    '--module',
    'nodenext',
    '--target',
    'es2023',
  ];
  run(project, ...typeScript, '--skipLibCheck', 'use.ts', 'rules.ts');
  expect(run(project, process.execPath, 'use.js')).toBe('1,2\n');
}

test('it works from npm pack', () => {
  const copy = cleanCopy();
  cpSync(join(ROOT, 'dist'), join(copy, 'dist'), { recursive: true });
  const [{ filename }] = JSON.parse(run(copy, 'npm', 'pack', '--ignore-scripts', '--json'));
  expectToWork(join(copy, filename));
});

test('it works from a git URL', () => {
  const copy = cleanCopy();
  run(copy, 'git', 'init', '--quiet');
  run(copy, 'git', 'add', '--all');
  run(
    copy,
    'git',
    '-c',
    'user.name=test',
    '-c',
    'user.email=test@example.invalid',
    'commit',
    '--quiet',
    '-m',
    'Test',
  );
  expectToWork(`git+file://${copy}`);
});
