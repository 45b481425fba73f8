// Programs written against a release's package root still compile and run.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import * as library from 'flecheck';
import { expect, test } from 'vitest';
import { ROOT } from '../../support/cli.js';
import { eachRelease } from './releases.js';

const TSC = join(ROOT, 'node_modules/.bin/tsc');
const STRICT = ['--strict', '--skipLibCheck', '--module', 'nodenext', '--target', 'es2023'];

eachRelease(({ filesIn, path, json }) => {
  test('each exported value is still there, and of its kind', () => {
    const kindOf = (value) => (/^class\b/.test(String(value)) ? 'class' : typeof value);
    const kinds = Object.entries(library).map(([name, value]) => [name, kindOf(value)]);
    expect(Object.fromEntries(kinds)).toMatchObject(json('stored/exports.json'));
  });

  test('a program that names every export compiles and runs, and the rules files compile', () => {
    const options = { cwd: path('.'), encoding: 'utf8' };
    const compiled = spawnSync(TSC, [...STRICT, 'program.ts', ...filesIn('rules', /\.ts$/)], options);
    expect(compiled).toMatchObject({ stdout: '', status: 0 });

    const script = "import('./program.js').then(({ observed }) => console.log(JSON.stringify(observed)))";
    const { stdout, stderr } = spawnSync(process.execPath, ['--eval', script], options);
    expect(stderr).toBe('');
    const observed = Object.entries(JSON.parse(stdout));
    expect(observed.length).toBeGreaterThan(0);
    expect(observed.filter(([, isRight]) => !isRight)).toEqual([]);
  });
});
