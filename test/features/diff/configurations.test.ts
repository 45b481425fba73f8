import { expect, test } from 'vitest';
import { TODAY } from '../../../spec/releases/rule-set.js';
import { check } from '../../../src/features/check/check.js';
import { isViolationUnder } from '../../../src/features/diff/configurations.js';
import { mixedRowsFor } from '../../../src/features/diff/mixed-rows.js';
import { defineRules } from '../../../src/features/rules/define-rules.js';
import { loadRules } from '../../../src/features/rules/load-rules.js';

const TWO = { servers: 2, zxids: ['1.1', '1.1'], workers: 1 };
const traceOf = async (job, name) =>
  (await check({ ...TWO, ...job, properties: [name] })).properties[0].trace;
const under = async (rules) => {
  const { ruleSet, properties } = await loadRules(rules);
  return { ruleSet, added: properties };
};

test('a run is a violation under other rules only if they take its steps, and are stuck where it is', async () => {
  const silent = defineRules('3.9', () => ({ resendsOnTimeout: () => false }));
  const trace = await traceOf({ rules: silent }, 'recovers');
  expect(isViolationUnder(trace, await under(silent))).toBe(true);
  // Today's rules take each of these steps too, and then go on.
  const beforeCalm = { ...trace, steps: trace.steps.slice(0, trace.calmFrom), loop: undefined };
  expect(isViolationUnder(beforeCalm, await under(silent))).toBe(true);
  expect(isViolationUnder(beforeCalm, { ruleSet: TODAY, added: [] })).toBe(false);
});

test('a run is no violation under rules that lack its property, or forbid a step', async () => {
  const properties = [
    {
      name: 'no-2',
      kind: 'always',
      claim: '2 never leads',
      test: ({ servers }) => servers[1].state !== 'LEADING',
    },
  ];
  const own = defineRules('3.9', () => ({ properties }));
  const reversed = defineRules('3.9', () => ({
    properties,
    totalOrderPredicate: (a, b) => a.leader < b.leader,
  }));
  const trace = await traceOf({ rules: own, until: 'elected' }, 'no-2');
  const answers = [own, '3.9', reversed].map(async (rules) => isViolationUnder(trace, await under(rules)));
  expect(await Promise.all(answers)).toEqual([true, false, false]);
});

test('three servers are mixed in every way, and more as an upgrade by id mixes them', () => {
  const lineups = (ids) =>
    mixedRowsFor({}, ids).map(({ servers, next = '' }) => `${servers.join('')}${next && '>1'}`);
  expect(lineups([1, 2, 3])).toEqual(['100', '010', '110', '001', '101', '011', '000>1']);
  expect(lineups([1, 2, 3, 4])).toEqual(['1000', '0111', '1100', '0011', '1110', '0001', '0000>1']);
  expect(mixedRowsFor({ writes: 1 }, [1, 2, 3, 4]).at(-1).bounds).toEqual({
    giveUps: 0,
    order: [1, 2, 3, 4],
  });
});
