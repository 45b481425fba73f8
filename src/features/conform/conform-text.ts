import type { Trace } from '../../documents/trace-schema.js';
import { configText } from '../../ensemble/wording/message-text.js';
import { zxidText } from '../../ensemble/wording/values.js';
import { printable } from '../../text/printable.js';
import { shellWord } from '../../text/shell-word.js';
import { counted, listOf, named } from '../../text/wording.js';
import type { Conformance } from './conform.js';
import type { Mismatch } from './mismatch.js';

export function numberText(value: number): string {
  return value.toLocaleString('en-US');
}

/** `jar` is the path that was given, and `traceFile` is where a mismatch's trace was written, if it was. */
export function conformText(result: Conformance, jar: string, traceFile?: string): string {
  const [mismatch] = result.mismatches;
  const nextStep = nextStepLine(traceFile, { jar, rules: result.rules });
  const lines = mismatch ? [...mismatchLines(result, mismatch), '', nextStep] : agreementLines(result);
  return [...lines, ...result.notes].map(printable).join('\n');
}

/** `values` are those of the flags of `replay`, by name. */
export function nextStepLine(
  traceFile: string | undefined,
  values: Readonly<Record<string, string | undefined>>,
  toggles = '',
): string {
  if (!traceFile) return 'Pass --out FILE to save the trace.';
  const flags = Object.entries(values).map(([flag, value]) =>
    value ? ` --${flag} ${shellWord(value)}` : '',
  );
  return `To repeat it: flecheck replay ${shellWord(traceFile)}${toggles}${flags.join('')}`;
}

function agreementLines(result: Conformance): string[] {
  const { jar, rules, seed, steps } = result;
  return [
    `ZooKeeper ${jar.version} conforms to rules ${rules}: ${numberText(steps)} steps, no mismatch (seed ${seed}).`,
    '',
    ...coverageLines(result, 'election'),
    'This covers the election only. For the handshake and writes, add --live.',
  ];
}

export function coverageLines({ steps, sources, branches, extensions }: Conformance, part: string): string[] {
  const counts = Object.entries({ ...branches, ...extensions });
  const unreached = counts.filter(([, count]) => count === 0).map(([branch]) => branch);
  const row = (count: number, text: string): string =>
    `  ${numberText(count).padStart(numberText(steps).length)}  ${text}`;
  return [
    'Steps',
    ...sources.map(({ name, steps, distinct }) =>
      row(steps, distinct === undefined ? name : `${name} (${numberText(distinct)} distinct)`),
    ),
    '',
    'Branches',
    ...counts.map(([branch, count]) => row(count, branch)),
    '',
    unreached.length === 0
      ? `All ${counts.length} branches of the ${part} were exercised.`
      : `Never exercised, and so not checked: ${listOf(unreached)}.`,
  ];
}

function mismatchLines(
  { jar, rules, seed, steps }: Conformance,
  { server, differences, trace }: Mismatch,
): string[] {
  return [
    `ZooKeeper ${jar.version} does not conform to rules ${rules}: a mismatch, after ${numberText(steps)} steps that agreed (seed ${seed}).`,
    '',
    ...startLines(trace),
    '',
    `In the spec, shrunk to ${counted(trace.steps.length, 'step')}:`,
    ...stepLines(trace),
    '',
    `After the last step, server ${server} differs:`,
    ...differences.flatMap(({ what, spec, jar }) => [`  ${what}`, `    spec   ${spec}`, `    class  ${jar}`]),
  ];
}

export function startLines(trace: Trace): string[] {
  const { groups, oracle, oraclePolicy, disks, change, network } = trace.config;
  const { voters, observers } = change?.from ?? trace.config;
  const weights = groups?.map(
    ({ id, members }) =>
      `group ${id} of ${listOf(members.map((member) => `${member.id} (weight ${member.weight})`))}`,
  );
  const ensemble = [
    `Voters ${listOf(voters)}`,
    observers.length > 0 && named('observer', observers),
    ...(weights ?? []),
    oracle && (oraclePolicy ? `an oracle of the policy ${oraclePolicy}` : 'an oracle that says no'),
    change && `changing to ${configText({ ...change.to, version: '0x0' })} by ${change.by}`,
    network === 'tcp' && 'on tcp',
  ];
  const involved = disks.filter(({ id }) => trace.steps.some((step) => step.server === id));
  return [
    `${ensemble.filter(Boolean).join('; ')}.`,
    ...involved.map(
      ({ id, zxid, currentEpoch }) =>
        `Server ${id} has zxid ${zxidText(zxid)} and currentEpoch ${currentEpoch}.`,
    ),
  ];
}

export function stepLines({ steps }: Trace): string[] {
  const width = String(steps.length).length;
  return steps.map(
    ({ reason, stray }, at) =>
      `  ${String(at + 1).padStart(width)}  ${reason}${stray ? ' [its sending is not shown]' : ''}`,
  );
}
