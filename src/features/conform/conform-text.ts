import { configText } from '../../ensemble/wording/message-text.js';
import { zxidText } from '../../ensemble/wording/values.js';
import { printable } from '../../text/printable.js';
import { shellWord } from '../../text/shell-word.js';
import { counted, listOf, named } from '../../text/wording.js';
import type { Conformance } from './conform.js';
import type { Mismatch } from './mismatch.js';

const number = (value: number): string => value.toLocaleString('en-US');

/** `jar` is the path that was given, and `traceFile` is where a mismatch's trace was written, if it was. */
export function conformText(result: Conformance, jar: string, traceFile?: string): string {
  const [mismatch] = result.mismatches;
  const nextStep = traceFile
    ? `To repeat it: flecheck replay ${shellWord(traceFile)} --jar ${shellWord(jar)} --rules ${shellWord(result.rules)}`
    : 'Pass --out FILE to save the trace.';
  const lines = mismatch ? [...mismatchLines(result, mismatch), '', nextStep] : agreementLines(result);
  return [...lines, ...result.notes].map(printable).join('\n');
}

function agreementLines({ jar, rules, seed, steps, sources, branches, extensions }: Conformance): string[] {
  const counts = Object.entries({ ...branches, ...extensions });
  const unreached = counts.filter(([, count]) => count === 0).map(([branch]) => branch);
  const row = (count: number, text: string): string =>
    `  ${number(count).padStart(number(steps).length)}  ${text}`;
  return [
    `ZooKeeper ${jar.version} conforms to rules ${rules}: ${number(steps)} steps, no mismatch (seed ${seed}).`,
    '',
    'Steps',
    ...sources.map(({ name, steps, distinct }) =>
      row(steps, distinct === undefined ? name : `${name} (${number(distinct)} distinct)`),
    ),
    '',
    'Branches',
    ...counts.map(([branch, count]) => row(count, branch)),
    '',
    unreached.length === 0
      ? `All ${counts.length} branches of the election were exercised.`
      : `Never exercised, and so not checked: ${listOf(unreached)}.`,
  ];
}

function mismatchLines(
  { jar, rules, seed, steps }: Conformance,
  { server, differences, trace }: Mismatch,
): string[] {
  const { groups, oracle, disks, change, network } = trace.config;
  const { voters, observers } = change?.from ?? trace.config;
  const weights = groups?.map(
    ({ id, members }) =>
      `group ${id} of ${listOf(members.map((member) => `${member.id} (weight ${member.weight})`))}`,
  );
  const ensemble = [
    `Voters ${listOf(voters)}`,
    observers.length > 0 && named('observer', observers),
    ...(weights ?? []),
    oracle && 'an oracle that says no',
    change && `changing to ${configText({ ...change.to, version: '0x0' })} by ${change.by}`,
    network === 'tcp' && 'on tcp',
  ];
  const involved = disks.filter(({ id }) => trace.steps.some((step) => step.server === id));
  const width = String(trace.steps.length).length;
  return [
    `ZooKeeper ${jar.version} does not conform to rules ${rules}: a mismatch, after ${number(steps)} steps that agreed (seed ${seed}).`,
    '',
    `${ensemble.filter(Boolean).join('; ')}.`,
    ...involved.map(
      ({ id, zxid, currentEpoch }) =>
        `Server ${id} has zxid ${zxidText(zxid)} and currentEpoch ${currentEpoch}.`,
    ),
    '',
    `In the spec, shrunk to ${counted(trace.steps.length, 'step')}:`,
    ...trace.steps.map(
      ({ reason, stray }, at) =>
        `  ${String(at + 1).padStart(width)}  ${reason}${stray ? ' [its sending is not shown]' : ''}`,
    ),
    '',
    `After the last step, server ${server} differs:`,
    ...differences.flatMap(({ what, spec, jar }) => [`  ${what}`, `    spec   ${spec}`, `    class  ${jar}`]),
  ];
}
