import { describeReleases } from '../../../spec/releases/versions.js';
import { type ServerId, serverIds } from '../../../spec/server/ensemble.js';
import { MAX_SERVERS, MAX_VOTERS } from '../../ensemble/job/job.js';
import { columns } from '../../text/columns.js';
import { sectionsText } from '../../text/printable.js';
import { counted, idSet, listOf, WIDTH, wrap } from '../../text/wording.js';
import type { ConfigReport } from './inspect-config.js';
import { WILDCARD_RELEASES } from './zoo-cfg/address-warnings.js';
import { describeAddress } from './zoo-cfg/server-line.js';

const MOST_LISTED = 30;

export function configText(report: ConfigReport): string {
  const sections = report.standalone
    ? [[`${report.files[0]}: a standalone server, which holds no election`]]
    : [
        [headline(report)],
        serverTable(report),
        quorumLines(report),
        [...failureLines(report), ...wildcardLines(report)],
      ];
  return sectionsText([...sections, comparisonLines(report), conflictLines(report), closingLines(report)]);
}

function headline({ files, voters, observers }: ConfigReport): string {
  const watching = observers.length > 0 ? ` and ${counted(observers.length, 'observer')}` : '';
  return `${files[0]}: ${counted(voters.length, 'voter')}${watching}`;
}

function serverTable({ servers, groups }: ConfigReport): string[] {
  const places = new Map(
    groups?.flatMap((group) => group.members.map(({ id, weight }) => [id, [`${group.id}`, `${weight}`]])),
  );
  const rows = servers.map(({ id, role, addresses }) => [
    `${id}`,
    role === 'observer' ? 'observer' : 'voter',
    ...(groups ? (places.get(id) ?? ['-', '-']) : []),
    addresses.map(describeAddress).join('|'),
  ]);
  return indented(columns([['id', 'role', ...(groups ? ['group', 'weight'] : []), 'address'], ...rows]));
}

function quorumLines({ minimalQuorums, voters, groups, oracle }: ConfigReport): string[] {
  if (minimalQuorums.length === 0) return ['Quorums: none, so no leader can be elected.'];
  if (groups) {
    const rule = 'more than half of the weight, in more than half of the groups that have any';
    return [`Quorums: ${rule}. The smallest:`, ...setLines(minimalQuorums)];
  }
  const size = minimalQuorums[0].length;
  const who = size === voters.length ? 'every voter' : `any ${size} of the ${voters.length} voters`;
  return [
    `Quorums: ${who}.${oracle ? ' The oracle is modelled as never granting; check --oracle POLICY lets it grant.' : ''}`,
  ];
}

function failureLines(report: ConfigReport): string[] {
  const { tolerates, fatalLosses, fatalHosts, groups } = report;
  if (tolerates === null) return [];
  const always = `the loss of any ${counted(tolerates, 'voter')}`;
  const hosts = fatalHosts.map(
    ({ host, voters }) => `Stops on: the loss of the host ${host}, with ${idSet(voters)}.`,
  );
  if (!groups) {
    return [
      `Survives: ${tolerates > 0 ? always : 'no loss of a voter'}.`,
      `Stops on: the loss of any ${counted(tolerates + 1, 'voter')}.`,
      ...hosts,
    ];
  }
  const spare = groups
    .filter(
      ({ members }) =>
        !fatalLosses.some((loss) => loss.every((id) => members.some((member) => member.id === id))),
    )
    .map(({ id }) => id);
  return [
    `Survives: ${tolerates > 0 ? always : 'not every loss of one voter'}.`,
    ...(groups.length > 1 ? [groupLine(spare, groups.length)] : []),
    'Stops on: the loss of any of these sets:',
    ...setLines(fatalLosses),
    ...hosts,
  ];
}

function groupLine(spare: readonly number[], groupCount: number): string {
  if (spare.length === 0) return 'Stops on: the loss of any whole group.';
  if (spare.length === groupCount) return 'Survives: the loss of any one whole group.';
  return `Survives: the loss of group ${spare.join(' or ')} as a whole, but of no other.`;
}

function setLines(sets: readonly (readonly ServerId[])[]): string[] {
  const more = sets.length > MOST_LISTED ? [`and ${sets.length - MOST_LISTED} more, which --json lists`] : [];
  return indented([...wrap(sets.slice(0, MOST_LISTED).map(idSet).join(' '), WIDTH), ...more]);
}

function wildcardLines({ warnings }: ConfigReport): string[] {
  if (!warnings.some(({ code }) => code === 'wildcard-address')) return [];
  return [
    `On ${describeReleases(WILDCARD_RELEASES)}, the wildcard address can stop failover even with a quorum left.`,
  ];
}

function conflictLines({ conflicts }: ConfigReport): string[] {
  if (conflicts.length === 0) return [];
  return [
    'These servers do not form the ensemble that they list:',
    ...indented(conflicts.map(({ message }) => message)),
  ];
}

function comparisonLines({ files, standalone, disagreements, conflicts }: ConfigReport): string[] {
  if (files.length === 1) return [];
  if (disagreements.length === 0 && standalone)
    return [`These are ${files.length} separate standalone servers, and no ensemble.`];
  if (disagreements.length === 0 && conflicts.length > 0) return [];
  if (disagreements.length === 0) return [`The ${files.length} files agree on the ensemble.`];
  const rows = disagreements.flatMap(({ about, values }) =>
    values.map(({ value, files }, index) => [
      index === 0 ? about : '',
      value ?? 'absent',
      `in ${listOf(files)}`,
    ]),
  );
  return ['The files disagree:', ...indented(columns(rows))];
}

function closingLines(report: ConfigReport): string[] {
  const warned = report.warnings.length > 0 ? counted(report.warnings.length, 'warning') : 'no warnings';
  const faults = Object.entries({ disagreement: report.disagreements, conflict: report.conflicts }).flatMap(
    ([kind, { length }]) => (length > 0 ? counted(length, kind) : []),
  );
  const fits = report.voters.length <= MAX_VOTERS && serverIds(report).length <= MAX_SERVERS;
  return [
    ...(fits
      ? []
      : [`Too large for flecheck check, which takes ${MAX_VOTERS} voters and ${MAX_SERVERS} servers.`]),
    faults.length > 0 ? `${listOf([...faults, warned])}.` : `${warned.replace('no', 'No')}.`,
  ];
}

function indented(lines: readonly string[]): string[] {
  return lines.map((line) => `  ${line}`);
}
