import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { RULE_NAMES } from '../../../spec/releases/rule-set.js';
import { flecheck, ROOT, scratch } from '../../support/cli.js';

function typeErrors(cwd, ...files) {
  const args = [join(ROOT, 'node_modules/typescript/bin/tsc'), '--noEmit', '--strict', ...files];
  return spawnSync(process.execPath, args, { cwd, encoding: 'utf8' }).stdout;
}

describe('flecheck init', () => {
  test('writes a starter that loads, and whose commented lines are sound', () => {
    const cwd = scratch();
    expect(flecheck(['init', '--rules', '3.5'], { cwd })).toMatchObject({ status: 0, stderr: '' });
    expect(readdirSync(cwd)).toEqual(['flecheck-types.d.ts', 'rules.ts']);
    const uncommented = readFileSync(join(cwd, 'rules.ts'), 'utf8').replace(/^ {2}\/\/ (?=[a-z \]])/gm, '');
    writeFileSync(join(cwd, 'all.ts'), uncommented);
    cpSync(join(ROOT, 'docs/examples'), cwd, { recursive: true });
    expect(typeErrors(cwd, ...readdirSync(cwd).filter((name) => name.endsWith('.ts')))).toBe('');

    const { release, rules, properties } = JSON.parse(
      flecheck(['rules', 'all.ts', '--json'], { cwd }).stdout,
    );
    expect(release).toBe('3.5.10');
    expect(rules.filter(({ overridden }) => overridden).map(({ name }) => name)).toEqual([
      'totalOrderPredicate',
      'termPredicate',
      'checkLeader',
      'syncChoices',
    ]);
    expect(properties).toMatchObject([{ name: 'first-server-leads', kind: 'sometimes' }]);
  });

  test('gives types that catch mistakes', () => {
    const cwd = scratch();
    flecheck(['init'], { cwd });
    const mistakes = `sameVote: (a) => a.ledaer === 1, properties: [{ name: 'x', kind: 'always', test: () => true,
      when: ({ event }) => event.kind === 'decided' && event.supporters.length > 0 }], }));`;
    writeFileSync(join(cwd, 'bad.ts'), readFileSync(join(cwd, 'rules.ts'), 'utf8').replace('}));', mistakes));
    expect(typeErrors(cwd, 'bad.ts')).toMatch(/'ledaer' does not exist[\s\S]*'supporters' does not exist/);
  });

  test('never overwrites', () => {
    const cwd = scratch({ 'rules.ts': 'mine', 'flecheck-types.d.ts': 'also mine' });
    expect(flecheck(['init'], { cwd })).toEqual({
      status: 2,
      stdout: '',
      stderr: 'flecheck: rules.ts: it already exists; name another file\n',
    });
    expect(JSON.parse(flecheck(['init', 'other.js', '--json'], { cwd }).stdout).written).toEqual([
      'other.js',
    ]);
    expect(['rules.ts', 'flecheck-types.d.ts'].map((name) => readFileSync(join(cwd, name), 'utf8'))).toEqual([
      'mine',
      'also mine',
    ]);
  });

  test('leaves the types to a package that is installed', () => {
    const cwd = scratch();
    mkdirSync(join(cwd, 'node_modules'));
    symlinkSync(ROOT, join(cwd, 'node_modules/flecheck'), 'junction');
    expect(flecheck(['init', 'new/mine.ts'], { cwd }).status).toBe(0);
    expect(readdirSync(join(cwd, 'new'))).toEqual(['mine.ts']);
  });

  test.each([[['notes.txt']], [['flecheck-types.d.ts']], [['--rules', '3.2']]])('refuses %s', (args) => {
    const cwd = scratch();
    expect(flecheck(['init', ...args], { cwd }).status).toBe(2);
    expect(readdirSync(cwd)).toEqual([]);
  });
});

describe('flecheck rules', () => {
  test('says what a name maps to, and puts each rule beside its method', () => {
    const { status, stdout } = flecheck(['rules', '3.4']);
    expect(status).toBe(0);
    expect(stdout).toMatch(/^3.4.14 has rule set C. Releases with exactly its rules: 3.4.13 to 3.4.14.\n/);
    expect(stdout).toMatch(/\n\* ooePredicate +FastLeaderElection.ooePredicate /);
    for (const rule of RULE_NAMES) expect(stdout).toContain(` ${rule} `);
  });

  test('gives one line and exit code 2 for a faulty file', () => {
    const source =
      "import { defineRules } from 'flecheck'; export default defineRules('3.9', () => ({ checkleader() {} }));";
    expect(flecheck(['rules', 'mine.ts'], { cwd: scratch({ 'mine.ts': source }) })).toEqual({
      status: 2,
      stdout: '',
      stderr: 'flecheck: mine.ts: checkleader is not a rule; did you mean checkLeader?\n',
    });
  });
});

test.each(['1', '2'])('a rule that fails in a search with %s workers gives exit code 2', (workers) => {
  const source = `import { defineRules } from 'flecheck';
    export default defineRules('3.9', () => ({ updateElectionVote: (vote) => Object.assign(vote, { round: 0 }) }));`;
  const cwd = scratch({ 'mine.ts': source });
  expect(flecheck(['check', '--rules', 'mine.ts', '--workers', workers], { cwd })).toEqual({
    status: 2,
    stdout: '',
    stderr: expect.stringMatching(
      /^flecheck: mine.ts:2: updateElectionVote tried to change its arguments, given .*\n$/,
    ),
  });
});
