import { expect } from 'vitest';
import { extendRuleSet } from '../../../spec/releases/rule-set.js';
import { replayOnSpec } from '../../../src/ensemble/traces/replay.js';
import { planOf } from '../../../src/features/check/plan-of.js';
import { reportOf } from '../../../src/features/check/report.js';
import { searchAll } from '../../../src/features/check/search-all.js';

/** Three servers with equal zxids. */
export const EQUAL = { zxids: [0, 0, 0] };
export const ELECTION = { ...EQUAL, until: 'elected' };

/** A job's plan, with rules that are changed in memory. Threads need the built package, so it has none. */
export async function planWith(job, overrides = undefined) {
  const plan = await planOf({ workers: 1, outcomes: true, ...job });
  return overrides ? { ...plan, ruleSet: extendRuleSet(plan.ruleSet, 'changed.ts', overrides) } : plan;
}

/** Every trace of the report is replayed on the unreduced spec. */
export async function reportFor(plan) {
  const report = reportOf(plan, await searchAll(plan, {}), performance.now());
  for (const { name, verdict, trace } of report.properties) {
    expect(trace !== undefined, `${name} has a trace`).toBe(['violated', 'possible'].includes(verdict));
    if (!trace) continue;
    const { failure, propertyChecked } = replayOnSpec(trace, plan.ruleSet, plan.properties);
    expect({ name, failure, propertyChecked }).toEqual({ name, failure: null, propertyChecked: true });
  }
  return report;
}

/** The report of a search that must finish. */
export async function checked(job, overrides = undefined) {
  const report = await reportFor(await planWith(job, overrides));
  expect(report).toMatchObject({ complete: true, stoppedBy: null });
  return report;
}

export function verdictsOf({ properties }) {
  return Object.fromEntries(properties.map(({ name, verdict }) => [name, verdict]));
}

export function resultFor({ properties }, property) {
  return properties.find(({ name }) => name === property);
}

export function failuresOf({ properties }) {
  return properties.filter(({ fails }) => fails).map(({ name }) => name);
}

/** All that no reduction may change. */
export function answersOf(report) {
  const { outcomes, possibleLeaders, establishedLeaders } = report;
  return { verdicts: verdictsOf(report), outcomes, possibleLeaders, establishedLeaders };
}

/** An ensemble of one group, with voters 1..N of these weights. */
export function weighted(...weights) {
  const members = weights.map((weight, at) => ({ id: at + 1, weight }));
  return { voters: members.map(({ id }) => id), observers: [], groups: [{ id: 1, members }] };
}
