import fc from 'fast-check';
import { expect } from 'vitest';
import { searchAll } from '../../../src/features/check/search-all.js';
import { answersOf, reportFor } from './checking.js';
import { planOfCase } from './random-cases.js';

/** Every server keeps its tallies, and the calm schedule runs in full from every state. */
export const EXACT = { reductions: 'generic', without: ['calm-skip'] };

/** Has fast-check draw another case if this one is too big, so that both sides of a comparison finish. */
export async function requireSmall(drawn, flags, maxStates) {
  const plan = await planOfCase(drawn, { ...flags, maxStates });
  const { stoppedBy } = await searchAll({ ...plan, properties: [], checksRecovery: false }, {});
  fc.pre(stoppedBy === null);
}

export async function finishedReport(drawn, flags = {}) {
  const report = await reportFor(await planOfCase(drawn, flags));
  expect(report.stoppedBy).toBeNull();
  return report;
}

export async function expectAnswers(drawn, flags, answers) {
  const report = await finishedReport(drawn, flags);
  expect(answersOf(report), `with ${JSON.stringify(flags)}`).toEqual(answers);
  return report;
}
