import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { NO_HISTORY } from '../../../spec/cluster/history.js';
import { makeDisk } from '../../../spec/server/disk.js';
import { majorityEnsemble } from '../../../spec/server/ensemble.js';
import { quorumOf } from '../../../spec/server/quorum.js';
import { downServer } from '../../../spec/server/server.js';
import { EMPTY_CANDIDATE, makeVote } from '../../../spec/server/vote.js';
import { loadRules } from '../../../src/features/rules/load-rules.js';
import { scratch } from '../../support/cli.js';

const quorum = quorumOf(majorityEnsemble(3));
const vote = (leader) => makeVote({ leader, zxid: 5n, peerEpoch: 0 }, 1);
const tally = (...leaders) => new Map(leaders.map((leader, at) => [at + 1, vote(leader)]));
const { view } = downServer(1, makeDisk(0n));

const IMPORT = "import { defineRules } from 'flecheck';";
const patch = (body, before = '') =>
  `${IMPORT} ${before}\nexport default defineRules('3.9', (base, rules) => ({\n${body}\n}));\n`;
const load = (source, name = 'mine.ts', others = {}) =>
  loadRules(join(scratch({ [name]: source, ...others }), name));
const rulesOf = async (body, before = '') => (await load(patch(body, before))).ruleSet.rules;
const refusal = (pattern) =>
  expect.objectContaining({ name: 'InputError', message: expect.stringMatching(pattern) });

describe('built-in names', () => {
  test('a bug has rules before and after its fix', async () => {
    const [before, after] = await Promise.all(
      ['zookeeper-1514', 'ZOOKEEPER-1514-fixed'].map((name) => loadRules(name)),
    );
    expect([before.digest, after.digest]).toEqual(['ZOOKEEPER-1514', 'ZOOKEEPER-1514-fixed']);
    expect([before, after].map(({ ruleSet }) => ruleSet.rules.checkLeader(tally(), vote(1), view))).toEqual([
      true,
      false,
    ]);
    expect(after.properties.map(({ name }) => name)).toEqual(['leader-keeps-round']);
  });

  test.each([
    ['3.10', /^--rules: 3.10 is not a known release \(3.3.6 to 3.9.5, or master\), nor a .ts/],
    ['ZOOKEEPER-1', /is not one of the bugs/],
    ['ZOOKEEPER-4040-fixed', /ZOOKEEPER-4040 has no fix/],
    ['nowhere/mine.ts', /^nowhere\/mine.ts: cannot read it: no such file/],
  ])('%s is refused', (name, message) => expect(loadRules(name)).rejects.toEqual(refusal(message)));
});

describe('a rules file', () => {
  const ALWAYS = 'termPredicate: () => true';
  const COMMON_JS = `module.exports = require('flecheck').defineRules('3.9', () => ({ ${ALWAYS} }));`;

  test.each([
    [
      'mine.ts',
      patch(`termPredicate: (tally: Tally): boolean => true`, "import type { Tally } from 'flecheck';"),
    ],
    ['mine.js', patch(ALWAYS)],
    ['mine.mjs', patch(ALWAYS)],
    ['mine.mts', patch(ALWAYS)],
    ['mine.cjs', COMMON_JS],
    ['my rules.TS', `\ufeff${patch(ALWAYS).replaceAll('\n', '\r\n')}`],
    ['spread.ts', patch(`...base, ${ALWAYS}`)],
  ])('%s loads with no node_modules', async (name, source) => {
    const { ruleSet } = await load(source, name);
    expect(ruleSet.release).toBe('3.9.5');
    expect([...ruleSet.opaque]).toEqual(['termPredicate']);
    expect(ruleSet.rules.termPredicate(tally(), vote(1), quorum)).toBe(true);
  });

  test('binds late, and keeps its release', async () => {
    const source = patch('sameVote: () => true, termPredicate: (...all) => base.termPredicate(...all)');
    const { rules } = (await load(source.replace('3.9', '3.5.4'))).ruleSet;
    expect(rules.termPredicate(tally(1, 2), vote(3), quorum)).toBe(true);
    expect(rules.decidedVote(vote(1)).round).toBe(-1);
  });

  test.each([
    ['size.ts', (size) => `export default ${size} as number;`],
    ['size.mjs', (size) => `export default ${size};`],
    ['size.cjs', (size) => `exports.default = ${size};`],
    ['size.json', (size) => `{ "default": ${size} }`],
  ])('is read afresh with its %s, and the digest follows', async (helper, saying) => {
    const source = patch(
      'termPredicate: (tally) => tally.size > size.default',
      `import * as size from './${helper}';`,
    );
    const folder = scratch({ 'mine.ts': source });
    const loaded = [];
    for (const size of [1, 2, 1]) {
      writeFileSync(join(folder, helper), saying(size));
      loaded.push(await loadRules(join(folder, 'mine.ts')));
    }
    expect(loaded.map(({ ruleSet }) => ruleSet.rules.termPredicate(tally(1, 1), vote(1), quorum))).toEqual([
      true,
      false,
      true,
    ]);
    expect(loaded.map(({ digest }) => digest === loaded[0].digest)).toEqual([true, false, true]);
  });

  test('that is a symbolic link imports from beside its target, and its faults have their lines', async () => {
    const target = join(scratch({ 'h.ts': 'export const least = 1;' }), 'real.ts');
    const link = join(scratch({ 'h.ts': 'export const least = 9;' }), 'link.ts');
    symlinkSync(target, link);
    writeFileSync(
      target,
      patch('termPredicate: (tally) => tally.size > least', "import { least } from './h';"),
    );
    expect((await loadRules(link)).ruleSet.rules.termPredicate(tally(1, 1), vote(1), quorum)).toBe(true);
    writeFileSync(target, patch('sameVote: missing'));
    await expect(loadRules(link)).rejects.toEqual(refusal(/link.ts:3: ReferenceError/));
    writeFileSync(target, patch('sameVote: 1 1'));
    await expect(loadRules(link)).rejects.toEqual(refusal(/link.ts:3: syntax error/));
  });

  const property = (fields) =>
    patch(`properties: [{ name: 'mine', kind: 'always', test: () => true, ${fields} }]`);
  // biome-ignore format: a table
  test.each([
    ['a syntax error', patch('termPredicate: () => true true'), /mine.ts:3: syntax error: Unexpected token/],
    ['an import that is missing', patch('', "import './gone.js';"), /mine.ts:1: Error: Cannot find module '.\/gone.js'$/],
    ['a throw on loading', patch('', "throw new Error('no');"), /mine.ts:1: Error: no$/],
    ['a throw in the patch', patch('sameVote: missing'), /mine.ts:3: ReferenceError: missing is not defined$/],
    ['a top-level await', patch('', 'await 1;'), /mine.ts(:\d+)?: SyntaxError: await/],
    ['nothing in it', '', /mine.ts: expected export default defineRules/],
    ['no defineRules', 'export default { termPredicate: () => true };', /expected export default defineRules/],
    ['a release as a number', patch('').replace("'3.9'", '3.9'), /expected export default defineRules\('3.9'/],
    ['an unknown release', patch('').replace('3.9', '3.2'), /mine.ts: 3.2 is not a known release/],
    ['braces without brackets', `${IMPORT} export default defineRules('3.9', () => {});`, /must return a plain object/],
    ['an async patch', patch('').replace('(base', 'async (base'), /must return a plain object/],
    ['a misspelt rule', patch('termPredicat: () => true'), /mine.ts: termPredicat is not a rule; did you mean termPredicate\?$/],
    ['a name like no rule', patch('toString: () => true'), /toString is not a rule; `flecheck rules` lists them$/],
    ['a rule that is no function', patch('keepsDatabase: false'), /keepsDatabase is false and not a function$/],
    ['a rule that is undefined', patch('sameVote: base.samevote'), /sameVote is undefined and not a function$/],
    ['a path for a name', property("name: '../up'"), /mine.ts: properties\[0\].name: expected up to 64/],
    ['a built-in name', property("name: 'recovers'"), /already a property called recovers$/],
    ['an unknown kind', property("kind: 'eventually'"), /properties\[0\].kind: /],
    ['a misspelt field', property('wen: () => true'), /properties\[0\]: Unrecognized key: "wen"/],
    ['a binary file', 'a\0b', /not UTF-8 text/],
  ])('is refused for %s', (_fault, source, message) => expect(load(source)).rejects.toEqual(refusal(message)));

  test('names the import that has the syntax error', () =>
    expect(load(patch('', "import './bad.ts';"), 'mine.ts', { 'bad.ts': '\nlet = ;' })).rejects.toEqual(
      refusal(/mine.ts: .*bad.ts:2: syntax error/),
    ));
});

describe('the guards', () => {
  const INPUT = /, given \(Map\(2\) \{ 1 => \{ leader: 1, zxid: 5n, .* \{ voters: \[ 1, 2, 3 \] \}\)$/;
  const askOften = (rules) => () => {
    for (let at = 0; at < 2000; at++) rules.termPredicate(tally(1, 2), vote(at % 3), quorum);
  };

  // biome-ignore format: a table
  test.each([
    ['(tally) => tally.get(3).leader === 1', /mine.ts:3: termPredicate threw TypeError: Cannot read properties of undefined/],
    ["() => { throw 'no'; }", /mine.ts: termPredicate threw 'no'/],
    ['(...all) => rules.termPredicate(...all)', /termPredicate calls itself without end/],
    ['function again() { return again(); }', /termPredicate threw RangeError: Maximum call stack/],
    ['(tally) => tally.size', /termPredicate returned 2 and not true or false/],
    ['() => {}', /termPredicate returned undefined and not true or false/],
    ["async () => { throw new Error('late'); }", /termPredicate returned a promise/],
    ['(tally) => tally.delete(1)', /mine.ts:3: termPredicate tried to change its arguments/],
    ['(tally) => { tally.get(1).round = 9; return true; }', /termPredicate tried to change its arguments/],
    ['(tally, vote) => { vote.seen = true; return true; }', /termPredicate tried to change its arguments/],
    ['(tally, vote, quorum) => quorum.voters.pop() > 0', /termPredicate tried to change its arguments/],
    ['(tally, vote) => { Reflect.set(vote, "round", 9); return true; }', /termPredicate tried to change its arguments/],
    ['() => calls++ % 2 === 0', /termPredicate answered true and then false/],
    ['() => Math.random() < 0.5', /termPredicate answered \w+ and then/],
    ['() => calls++ < 1500', /termPredicate answered true and then false/],
    ['() => calls++ < 1501', /termPredicate answered true and then false/],
  ])('catch %s', async (rule, message) => {
    const rules = await rulesOf(`termPredicate: ${rule}`, 'let calls = 0;');
    expect(askOften(rules)).toThrow(refusal(message));
  });

  test('show the input', async () => {
    expect(askOften(await rulesOf('termPredicate: () => 1'))).toThrow(INPUT);
  });

  test('blame the inner rule', async () => {
    const rules = await rulesOf('sameVote: () => 1, termPredicate: (...all) => base.termPredicate(...all)');
    expect(askOften(rules)).toThrow(/mine.ts: sameVote returned 1 /);
  });

  test("leave a rule's own values to it, when it calls another", async () => {
    const rules = await rulesOf(`decidedVote: (vote) => ({ ...vote }), sameVote(a, b) {
      const probe = { ...a };
      const kept = rules.decidedVote(probe);
      probe.round = kept.round = 9;
      return base.sameVote(a, b);
    }`);
    expect(askOften(rules)).not.toThrow();
  });

  test("keep a rule from changing a release's own plan", async () => {
    const rules = await rulesOf(
      "syncPlan: (mode) => Object.assign(base.syncPlan(mode), { 'store-epoch': [] })",
    );
    expect(() => rules.syncPlan('diff')).toThrow(/mine.ts:3: syncPlan tried to change/);
  });

  test('catch a comparison by identity', async () => {
    const rules = await rulesOf('sameVote: (a, b) => a === b');
    const one = vote(1);
    expect(() => rules.sameVote(one, one)).toThrow(/sameVote answered true and then false/);
  });

  test('name the field of an answer that is wrong', async () => {
    const rules = await rulesOf("decidedVote: (vote) => ({ ...vote, zxid: 0 }), answerEpoch: () => 'accept'");
    expect(() => rules.decidedVote(vote(1))).toThrow(
      /and not a vote \(zxid: expected bigint, received number\)/,
    );
    expect(() => rules.answerEpoch(1, view)).toThrow(
      /'accept' and not one of 'accepted', 'repeated', 'refused'/,
    );
  });

  test("let a pure rule be, with an observer's vote and the caller's own tally", async () => {
    const rules = await rulesOf(
      'decidedVote: (vote) => ({ ...vote, note: 1 }), termPredicate: (...all) => base.termPredicate(...all)',
    );
    expect(askOften(rules)).not.toThrow();
    expect(rules.decidedVote(makeVote(EMPTY_CANDIDATE, 1))).toEqual(makeVote(EMPTY_CANDIDATE, 1));
    const mine = tally(1);
    expect(rules.termPredicate(mine, vote(1), quorum)).toBe(false);
    expect(rules.termPredicate(mine.set(2, vote(1)), vote(1), quorum)).toBe(true);
  });
});

describe('an added property', () => {
  const world = { servers: [view], history: NO_HISTORY, setup: { quorum, committed: 0n } };
  const step = (event) => ({ event, before: [view], after: [view] });
  const added = async (fields) =>
    (await load(patch(`properties: [{ name: 'mine', kind: 'always', ${fields} }]`))).properties[0];

  test('sees no field that is read off a tally', async () => {
    const { when, test } = await added(`
      when: ({ event }) => Object.keys(event).join() === 'kind,leader',
      test: (_state, { event }) => ['quorum', 'supporters', 'how', 'interrupted'].some((field) => field in event)`);
    const decided = step({
      kind: 'decided',
      how: 'finalize',
      leader: 1,
      quorum: [1],
      supporters: [1],
      interrupted: true,
    });
    expect(when(decided)).toBe(true);
    expect(test(world, decided)).toBe(false);
    expect(test(world, step({ kind: 'counted', quorum: null }))).toBe(false);
    expect(test(world, step({ kind: 'established', epoch: 1, quorum: [1, 2] }))).toBe(true);
  });

  test('is guarded as a rule is', async () => {
    const { test } = await added('test: ({ servers }) => servers.reverse().length');
    expect(() => test({ ...world, servers: [view, view] })).toThrow(
      /the test of mine tried to change its arguments/,
    );
  });
});
