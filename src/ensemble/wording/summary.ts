import { serverIds } from '../../../spec/server/ensemble.js';
import type {
  RunConfig,
  Trace,
  TraceEnsemble,
  TraceServer,
  TraceStep,
} from '../../documents/trace-schema.js';
import { counted, grouped, idSet, listOf } from '../../text/wording.js';
import { recordsSends } from './flights.js';
import { openingOf } from './full-steps.js';
import { describeNetworkDemands } from './network-demands.js';
import { oracleFacts } from './oracle-text.js';
import { placementText } from './server-rules.js';
import { zxidText } from './values.js';

const MOST_LISTED = 6;

/** What a reader should know before the first step. */
export function traceFacts(trace: Trace): Record<string, string> {
  const { config, steps } = trace;
  const demands = describeNetworkDemands(trace);
  const tcp =
    config.network === 'tcp' ? `tcp${config.wildcardAddresses ? ' with wildcard addresses' : ''}; ` : '';
  return {
    Rules: rulesText(config),
    ...membersFacts('Servers', config),
    Start: startText(trace),
    Faults: faultsText(trace),
    Network: tcp + (recordsSends(steps) ? `needs ${demands}` : demands),
  };
}

const DEPTH_TEXT = {
  elected: 'the election alone',
  established: 'election and handshake',
  replicated: 'election, handshake and the sync packet by packet',
};

export function rulesText(config: RunConfig): string {
  const { rules, release = rules, serverRules, nextRules, changedRules, until = 'elected' } = config;
  const changes = changedRules?.length ? listOf(changedRules) : '';
  if (!serverRules && nextRules === undefined) {
    const base = release === rules && !changes ? '' : ` (${release}${changes && ` with its own ${changes}`})`;
    return `${rules}${base}, ${DEPTH_TEXT[until]}`;
  }
  const parts = [
    serverRules ? placementText(serverIds(config), serverRules) : rules,
    nextRules !== undefined &&
      `restarted one at a time into ${nextRules}${config.order ? `, in the order ${config.order}` : ''}`,
    changes && `with a changed ${changes}`,
    DEPTH_TEXT[until],
  ];
  return parts.filter(Boolean).join('; ');
}

/** With a change of membership, the ensemble is the one before it. */
export function membersFacts(name: string, config: RunConfig): Record<string, string> {
  const { change, down } = config;
  if (!change) return { [name]: ensembleText(config), ...oracleFacts(config) };
  const order = change.order ? ` in the order ${change.order}` : '';
  const file = change.joiners === 'alone' ? 'the old servers and itself' : 'the next ensemble';
  const how = change.by === 'rolling' ? `restarts${order}` : `reconfig; a new server's file lists ${file}`;
  return {
    [name]: ensembleText({ ...change.from, down }),
    Change: `to ${ensembleText(change.to)}, by ${how}`,
  };
}

function ensembleText(ensemble: TraceEnsemble & Pick<RunConfig, 'minimalQuorums' | 'down'>): string {
  const { voters, observers, groups, minimalQuorums = [], down = [] } = ensemble;
  const quorums =
    minimalQuorums.length > 0 && minimalQuorums.length <= MOST_LISTED
      ? `quorums ${minimalQuorums.map(idSet).join(' ')}`
      : `quorums by ${counted(groups?.length ?? 0, 'weighted group')}`;
  return [
    `voters ${idSet(voters)}`,
    observers.length > 0 && `observers ${idSet(observers)}`,
    groups && quorums,
    down.length > 0 && `${listOf(down)} down throughout`,
  ]
    .filter(Boolean)
    .join('; ');
}

function startText(trace: Trace): string {
  const holders = grouped(openingOf(trace).servers, ({ disk }) => (disk ? diskText(disk) : ''));
  const disks = [...holders].map(
    ([text, servers]) => `${holders.size === 1 ? 'all' : listOf(servers.map(({ id }) => id))} at ${text}`,
  );
  const { committed = '0x0' } = trace.config;
  const past = trace.steps.find(({ action }) => action === 'resume')?.peer;
  return [
    ...disks,
    ...(BigInt(committed) === 0n ? [] : [`${zxidText(committed)} is committed`]),
    ...(past === undefined ? [] : [`${past} was the established leader`]),
  ].join('; ');
}

function diskText({ zxid, currentEpoch, acceptedEpoch }: NonNullable<TraceServer['disk']>): string {
  const accepted = acceptedEpoch === currentEpoch ? '' : `, acceptedEpoch ${acceptedEpoch}`;
  return `zxid ${zxidText(zxid)}, epoch ${currentEpoch}${accepted}`;
}

const FAULTS: Partial<Record<TraceStep['action'], { does: string; one: string; many?: string }>> = {
  crash: { does: 'crashes', one: 'crash', many: 'crashes' },
  'give-up': { does: 'gives up', one: 'give-up' },
  wipe: { does: 'loses its disk', one: 'lost disk' },
  write: { does: 'takes a write', one: 'write' },
  break: { does: 'loses its connection with', one: 'broken connection' },
  hang: { does: 'has a dead connection with', one: 'dead connection' },
  block: { does: 'cannot dial', one: 'one-way link' },
  'lose-port': {
    does: 'cannot bind its quorum port',
    one: 'port that will not bind',
    many: 'ports that will not bind',
  },
};

/** A give-up in the calm schedule, or of a follower whose leader was lost before the run, is no fault. */
function faultsText({ steps, calmFrom }: Trace): string {
  const faults = steps.slice(0, calmFrom).flatMap(({ action, server, peer, event }, index) => {
    const fault = FAULTS[action];
    const isFree = event?.kind === 'gave-up' && event.free;
    const whom = peer === undefined ? '' : ` ${peer}`;
    return fault && !isFree ? [{ fault, text: `${server} ${fault.does}${whom} (step ${index + 1})` }] : [];
  });
  if (faults.length <= MOST_LISTED) return faults.map(({ text }) => text).join(', ') || 'none';
  return listOf(
    Object.values(FAULTS).flatMap((kind) => {
      const count = faults.filter(({ fault }) => fault === kind).length;
      return count > 0 ? [counted(count, kind.one, kind.many)] : [];
    }),
  );
}
