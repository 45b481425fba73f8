import type { ServerId } from '../../../../spec/server/ensemble.js';
import { BadValue, javaInteger, javaSplit, javaTrim } from './java-text.js';
import { quoted } from './warning.js';

export interface Address {
  /** As written, without the brackets of an IPv6 address. It is never resolved. */
  readonly host: string;
  readonly quorumPort: number;
  readonly electionPort: number;
}

/** A `server.N` line. */
export interface ServerLine {
  readonly id: ServerId;
  readonly role: 'participant' | 'observer';
  /** One, unless the line lists several with `|`. */
  readonly addresses: readonly Address[];
  readonly clientPort?: number;
  readonly secureClientPort?: number;
}

const FORM = 'HOST:QUORUM_PORT:ELECTION_PORT[:ROLE][;[HOST:]CLIENT_PORT]';

/** Mirrors master's `QuorumServer.initializeWithAddressString`, with multiple addresses switched on. */
export function parseServerValue(id: ServerId, value: string): ServerLine {
  if (/[\s,]server\.\d/.test(value))
    throw new BadValue('a second server follows on the same line; give each a line of its own');
  const [peers = '', client, secure, ...extra] = javaSplit(value, ';');
  if (extra.length > 0) throw new BadValue(`${quoted(value)} has too many ";"; the form is ${FORM}`);
  const parsed = javaSplit(peers, '|').map(parseAddress);
  if (parsed.length === 0) throw new BadValue(`${quoted(value)} has no address; the form is ${FORM}`);
  const roles = new Set(parsed.flatMap(({ role }) => role ?? []));
  if (roles.size > 1) throw new BadValue('its addresses have different roles');
  return {
    id,
    role: roles.has('observer') ? 'observer' : 'participant',
    addresses: parsed.map(({ address }) => address),
    ...(client && { clientPort: parseClientPort(client) }),
    ...(secure && { secureClientPort: parseClientPort(secure) }),
  };
}

/** The well-formed `server.N=…` entries anywhere in a text, such as a log message. The last of an id wins. */
export function parseServerLines(text: string): ServerLine[] {
  const servers = new Map<ServerId, ServerLine>();
  for (const [, idText, value] of text.matchAll(/\bserver\.(-?\d+)=([^\s,}]+)/g)) {
    try {
      const id = javaInteger(idText, 'the id');
      servers.set(id, parseServerValue(id, value));
    } catch (error) {
      if (!(error instanceof BadValue)) throw error;
    }
  }
  return [...servers.values()].sort((a, b) => a.id - b.id);
}

export function describeAddress({ host, quorumPort, electionPort }: Address): string {
  return `${host.includes(':') ? `[${host}]` : host}:${quorumPort}:${electionPort}`;
}

function parseAddress(text: string): { address: Address; role?: ServerLine['role'] } {
  const parts = hostAndPorts(text);
  if (parts.length < 3 || parts.length > 4) throw new BadValue(whyMalformed(text, parts));
  const address = {
    host: parts[0],
    quorumPort: parsePort(parts[1], 'the quorum port'),
    electionPort: parsePort(parts[2], 'the election port'),
  };
  if (address.quorumPort === address.electionPort)
    throw new BadValue(`the quorum port and the election port are both ${address.quorumPort}`);
  return { address, role: parts.length === 4 ? parseRole(parts[3]) : undefined };
}

function whyMalformed(text: string, parts: readonly string[]): string {
  if (parts.length === 2) return `${quoted(text)} has no election port; the form is ${FORM}`;
  if (parts.length > 4 && /^[\da-f]{0,4}:[\da-f]{0,4}:/i.test(text))
    return `${quoted(text)} has too many colons; an IPv6 address needs brackets, as in [::1]:2888:3888`;
  return `${quoted(text)} does not have the form ${FORM}`;
}

function parseRole(text: string): ServerLine['role'] {
  const role = javaTrim(text).toLowerCase();
  if (role === 'participant' || role === 'observer') return role;
  const hint = /^\d+$/.test(role) ? '; a client port goes after ";", not ":"' : '';
  throw new BadValue(`the role ${quoted(text)} is neither participant nor observer${hint}`);
}

function parseClientPort(text: string): number {
  const parts = hostAndPorts(text);
  if (parts.length > 2) throw new BadValue(`the client address ${quoted(text)} is not PORT or HOST:PORT`);
  return parsePort(parts.at(-1) ?? '', 'the client port');
}

function parsePort(text: string, what: string): number {
  const port = javaInteger(text, what);
  if (port < 0 || port > 65535) throw new BadValue(`${what} ${port} is not between 0 and 65535`);
  return port;
}

/** Mirrors `ConfigUtils.getHostAndPort`, which skips the byte after the bracket unseen. */
function hostAndPorts(text: string): string[] {
  if (!text.startsWith('[')) return javaSplit(text, ':');
  const end = text.indexOf(']');
  if (end < 0) throw new BadValue(`${quoted(text)} has no closing bracket`);
  if (text.charCodeAt(end + 1) > 127) throw new BadValue(`${quoted(text)} needs ":" after the bracket`);
  const host = text.slice(1, end);
  return end + 1 === text.length ? [host] : [host, ...javaSplit(text.slice(end + 2), ':')];
}
