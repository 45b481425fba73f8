// What a diff says about running its two sides together.

import { NO_HAZARD } from '../../../../spec/bugs/causes.js';
import { serverIds } from '../../../../spec/server/ensemble.js';
import type { Diff, MixedCheck, MixedFault } from '../../../documents/diff-schema.js';
import type { Words } from '../../../render/blocks.js';
import { shellWord } from '../../../text/shell-word.js';
import { counted, listOf } from '../../../text/wording.js';
import { causeTitle } from '../../check/text/causes-text.js';
import { ALWAYS_UNCHECKED } from '../../check/upgrade-notes.js';

const ALONE: Readonly<Record<MixedFault['alone'], string>> = {
  neither: 'ONLY WHEN MIXED',
  left: 'as on the left alone',
  right: 'as on the right alone',
  unknown: 'perhaps only when mixed',
};

const RESULTS: Readonly<Record<MixedCheck['result'], string>> = {
  finished: 'no violation',
  unfinished: 'unfinished',
  'not-tried': 'not tried',
  'not-modelled': 'not modelled',
  'left-out': 'left out',
};

/** Under `ignoreKnown`, a catalogued bug counts for nothing here either. */
function faultsOf({ faults }: MixedCheck, alone: MixedFault['alone'], { right }: Diff): MixedFault[] {
  return faults.filter((fault) => fault.alone === alone && !(right.config.ignoreKnown && fault.cause?.known));
}

function newFaultsIn(diff: Diff): MixedFault[] {
  return (diff.mixed ?? []).flatMap((check) => faultsOf(check, 'neither', diff));
}

function openChecksIn(diff: Diff): MixedCheck[] {
  return (diff.mixed ?? []).filter(
    (check) =>
      !['finished', 'left-out'].includes(check.result) || faultsOf(check, 'unknown', diff).length > 0,
  );
}

export function resultOfMixed(diff: Diff): 'passed' | 'failed' | 'incomplete' {
  if (newFaultsIn(diff).length > 0) return 'failed';
  return openChecksIn(diff).length > 0 ? 'incomplete' : 'passed';
}

/** For the last line. Empty if the sides were not mixed. */
export function mixedConclusion(diff: Diff): string {
  const { mixed = [] } = diff;
  if (mixed.length === 0) return '';
  const failures = [...new Set(newFaultsIn(diff).map(failureText))];
  if (failures.length > 0) return ` Mixed, FAIL: ${listOf(failures)}, in a way that neither side has alone.`;
  const open = openChecksIn(diff).length;
  if (open > 0) return ` Mixed, NO ANSWER in ${open} of ${counted(mixed.length, 'configuration')}.`;
  const leftOut = mixed.filter(({ result }) => result === 'left-out').length;
  if (leftOut === mixed.length) return ' The two could not be mixed within these bounds.';
  const kind = diff.right.config.ignoreKnown ? 'uncatalogued fault' : 'fault';
  const scope = counted(mixed.length - leftOut, 'configuration');
  return ` Mixed, they have no new ${kind} in ${scope}${leftOut > 0 ? `; ${leftOut} more could not be checked` : ''}.`;
}

/** It goes with the verdicts, which a reader could otherwise take for an answer about an upgrade. */
export function uniformWords({ left, right, mixed, changedRules }: Diff): Words[] {
  const [before, after] = [left.config.rules, right.config.rules];
  if (mixed ? mixed.length === 0 : before === after && changedRules.length === 0) return [];
  const uniform = 'Both ensembles were uniform, so that does not say whether the two can run together.';
  const advice = mixed
    ? 'The checks of the two sides mixed do, within their bounds. For the full report on the upgrade,'
    : 'For that,';
  const command = `flecheck check --rules ${shellWord(before)} --next-rules ${shellWord(after)}${ensembleFlags(left.config)}`;
  return [[`${uniform} ${advice} run: `, { code: command }]];
}

/** A report has the ensemble, but not the name of the file that it came from. */
function ensembleFlags({ voters, observers, groups }: Diff['left']['config']): string {
  const order = voters.length > 3 ? ` --order ${serverIds({ voters, observers })}` : '';
  if (observers.length > 0 || groups || voters.some((id, at) => id !== at + 1))
    return ` --config zoo.cfg${order}`;
  return voters.length === 3 ? '' : ` --servers ${voters.length}${order}`;
}

export function mixedRows({ mixed = [] }: Diff): Words[][] {
  return mixed.map((check) => [check.name, [{ code: check.flags }], resultText(check)]);
}

/** Each reason once, since it is often that of every mix. Then what the mixes cannot vouch for, and the order. */
export function mixedNotes(diff: Diff): string[] {
  const { mixed = [] } = diff;
  const reasons = mixed.flatMap(({ result, why }) =>
    why ? [`${result === 'left-out' ? 'A mix was left out' : 'A mix has no answer'}: ${why}.`] : [],
  );
  if (!mixed.some(({ result }) => result === 'finished' || result === 'unfinished'))
    return [...new Set(reasons)];
  const { notChecked = ALWAYS_UNCHECKED, safeOrder } = mixed.find((check) => check.notChecked) ?? {};
  // A mix that fails, or may fail, is a stage of some order, so no order is advised beside it.
  const advises = safeOrder && resultOfMixed(diff) === 'passed';
  return [
    ...new Set(reasons),
    `Not checked with the two sides mixed: ${notChecked.join('; ')}.`,
    ...(advises ? [`Within the bounds of its check, the upgrade is safe in the order ${safeOrder}.`] : []),
  ];
}

function resultText({ result, faults }: MixedCheck): string {
  const texts = faults.map((fault) => {
    const { cause, alone } = fault;
    const by = cause && cause.name !== NO_HAZARD ? ` by ${causeTitle(cause)}` : '';
    return `${failureText(fault)}${by}, ${ALONE[alone]}`;
  });
  return [...(result === 'finished' && faults.length > 0 ? [] : [RESULTS[result]]), ...texts].join('; ');
}

function failureText({ property, cause }: MixedFault): string {
  return `${property} is ${cause ? 'violated' : 'unreachable'}`;
}
