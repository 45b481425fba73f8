// Servers that disagree about who is who, or about their limits.

import { type Ensemble, serverIds, sortIds } from '../../../../spec/server/ensemble.js';
import { remembered } from '../../../engine/store/memo.js';
import { describeAddress, parseServerLines } from '../../config/zoo-cfg/server-line.js';
import { type Entry, ofKind, type ServerLog } from '../read/entry.js';
import { type Attempt, isObserver, nameOf } from '../story/attempts.js';
import { echoedMembers, uncountedAnswer } from '../story/membership.js';
import type { Finding } from '../story/report.js';
import { finding, ongoingAt } from './finding.js';

/** `lasts` has each server's last attempt. Only its last process counts: an older config is no longer one. */
export function findIdentityTrouble(lasts: readonly Attempt[], configured: Ensemble | null): Finding[] {
  const servers = lasts.map(({ server }) => server);
  return [
    ...lasts.flatMap(strangersTo),
    ...servers.flatMap((server) => uncounted(server, servers)),
    ...lasts.flatMap((last, at) => twinsOf(last, lasts[at - 1]?.server)),
    ...(configured ? lasts.flatMap((last) => againstConfig(last, configured)) : []),
    ...differences(lasts),
  ];
}

function strangersTo({ server, process }: Attempt): Finding[] {
  // A server that is being added is a stranger until the new config is in force.
  const strangers = new Map<number, Entry>();
  for (const entry of ofKind(process.entries, 'stranger', 'learner', 'vote')) {
    if (entry.kind === 'stranger') strangers.set(entry.peer, strangers.get(entry.peer) ?? entry);
    else strangers.delete(entry.kind === 'vote' ? entry.vote.from : entry.peer);
  }
  return [...strangers].map(([peer, entry]) => {
    const message = `server ${peer} is not in the server list of ${nameOf(server)}`;
    return finding('unknown-id', ongoingAt(server, entry), message, [peer]);
  });
}

function uncounted(server: ServerLog, servers: readonly ServerLog[]): Finding[] {
  const entry = uncountedAnswer(server, servers);
  if (!entry) return [];
  const message = `${nameOf(server)} votes, but is no voter to server ${entry.vote.from}, which answers it and logs none of its votes`;
  return [finding('unknown-id', ongoingAt(server, entry), message, [entry.vote.from])];
}

function twinsOf({ server, process }: Attempt, neighbour: ServerLog | undefined): Finding[] {
  const called = `${nameOf(server)} was called by a server with its own id`;
  const calls = ofKind(process.entries, 'own-id');
  const findings = calls.map((entry) => finding('duplicate-id', ongoingAt(server, entry), called));
  const entry = server.entries.find(({ id }) => id !== null);
  if (entry && neighbour?.id === server.id) {
    const message = `two servers ran with id ${server.id} at the same time; the other wrote ${neighbour.files[0]}`;
    findings.push(finding('duplicate-id', ongoingAt(server, entry), message));
  }
  return findings;
}

function againstConfig(last: Attempt, ensemble: Ensemble): Finding[] {
  const { server, process, start } = last;
  const findings: Finding[] = [];
  const entry = start ?? process.entries[0];
  if (server.id !== null && !serverIds(ensemble).includes(server.id)) {
    const message = `server ${server.id} is not in the given config`;
    findings.push(finding('unknown-id', ongoingAt(server, entry), message));
  } else if (start && isObserver(last) === ensemble.voters.includes(Number(server.id))) {
    const message = `${nameOf(server)} runs as ${isObserver(last) ? 'an observer' : 'a voter'}, unlike in the given config`;
    findings.push(finding('configs-differ', ongoingAt(server, entry), message));
  }
  for (const entry of ofKind(last.entries, 'vote')) {
    const { from } = entry.vote;
    if (from === server.id || ensemble.voters.includes(from)) continue;
    const message = `${nameOf(server)} counts the vote of server ${from}, which is no voter in the given config`;
    findings.push(finding('configs-differ', ongoingAt(server, entry), message, [from]));
  }
  return findings;
}

interface Echo {
  readonly server: ServerLog;
  readonly entry: Entry;
  readonly name: string;
  readonly value: string;
}

/** All the differences between two servers are one finding. */
function differences(lasts: readonly Attempt[]): Finding[] {
  const firsts = new Map<string, Echo>();
  return lasts.flatMap((last) => {
    const pairs = echoesOf(last).flatMap((echo) => {
      const first = remembered(firsts, echo.name, () => echo);
      return first.value === echo.value || first.server === echo.server ? [] : [[echo, first]];
    });
    if (pairs.length === 0) return [];
    const message = pairs.map(
      ([echo, first]) =>
        `${echo.name} is ${echo.value} on ${nameOf(echo.server)}, but ${first.value} on ${nameOf(first.server)} (${first.entry.file}:${first.entry.line})`,
    );
    const peers = [...new Set(pairs.flatMap(([, first]) => first.server.id ?? []))];
    return finding('configs-differ', { ...pairs[0][0], ongoing: true }, message.join('; '), peers);
  });
}

function echoesOf({ server, process }: Attempt): Echo[] {
  const echoes: Echo[] = [];
  const echo = (entry: Entry, name: string, value: string): void => {
    echoes.push({ server, entry, name, value });
  };
  for (const entry of process.limits.values()) echo(entry, entry.name, String(entry.value));
  const members = echoedMembers(server.entries).at(-1) ?? [];
  if (members.length > 0)
    echo(members[0], 'the list of ids', sortIds(members.map(({ peer }) => peer)).join());
  // A server's own line may name the address that it binds, which is not the one that others dial.
  for (const entry of members.filter(({ peer }) => peer !== server.id)) {
    for (const { id, role, addresses } of parseServerLines(`server.${entry.peer}=${entry.address}`))
      echo(entry, `server.${id}`, `${addresses.map(describeAddress).join('|')}:${role}`);
  }
  const dialled = new Map(ofKind(process.entries, 'unreachable').map((entry) => [entry.peer, entry]));
  for (const [peer, entry] of members.length > 0 ? [] : dialled)
    echo(entry, `the election port of server ${peer}`, entry.address.replace(/^.*:/, ''));
  return echoes;
}
