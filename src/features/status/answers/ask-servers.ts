// Four-letter commands, sent to the addresses that the user names and to no others.
import { connect } from 'node:net';
import { getSystemErrorMap } from 'node:util';
import { MEBIBYTE } from '../../../text/files.js';
import { InputError } from '../../../text/input-error.js';
import { quoted } from '../../config/zoo-cfg/warning.js';
import { type Facts, mergeFacts } from './answer.js';
import type { KnownServer } from './known-server.js';
import { parseAnswers } from './parse-answers.js';

const MAX_REPLY_MIB = 4;

interface Address {
  readonly name: string;
  readonly host: string;
  readonly port: number;
}

interface Reply {
  readonly facts: Facts;
  readonly isRefusal?: boolean;
  /** The address and port that the name led to. */
  readonly socket?: string;
}

export async function askServers(names: readonly string[], seconds: number): Promise<KnownServer[]> {
  const addresses = names.map(parseAddress);
  const found = await Promise.all(addresses.map((address) => askServer(address, seconds)));
  for (const [at, { socket }] of found.entries()) {
    const first = found.findIndex(
      (other, index) => names[index] === names[at] || (socket && other.socket === socket),
    );
    if (first < at) throw new InputError(`--connect: ${names[first]} and ${names[at]} are the same server`);
  }
  // Under writes, a follower that was asked just before the leader seems to lag. It is asked once more.
  const leading = found.find(({ server }) => server.mode === 'leader')?.server.zxid;
  return Promise.all(
    found.map(async ({ server }, at) => {
      if (leading === undefined || (server.zxid ?? leading) >= leading) return server;
      const { facts } = await ask(addresses[at], 'srvr', seconds);
      return { ...server, ...(facts.mode === 'silent' ? facts : mergeFacts([server, facts])) };
    }),
  );
}

function parseAddress(name: string): Address {
  const [, bracketed, plain, digits] = /^(?:\[([\da-f:.]+)\]|([\w.-]+)):(\d{1,5})$/i.exec(name) ?? [];
  const port = Number(digits);
  if (port >= 1 && port <= 65_535) return { name, host: bracketed ?? plain, port };
  throw new InputError(`--connect: ${quoted(name)} is not of the form HOST:PORT, such as zk1:2181`);
}

/** `srvr` comes last in the merge, so that the zxid and the node count are of one moment. */
async function askServer(
  address: Address,
  seconds: number,
): Promise<{ server: KnownServer; socket?: string }> {
  const first = await ask(address, 'srvr', seconds);
  const isWorthMore =
    first.isRefusal || (first.facts.mode !== 'silent' && first.facts.mode !== 'not-serving');
  const commands = isWorthMore ? ['mntr', 'conf', ...(first.isRefusal ? ['stat'] : [])] : [];
  const replies = await Promise.all(commands.map((command) => ask(address, command, seconds)));
  const refused = commands.filter((_, at) => replies[at].isRefusal);
  const facts = mergeFacts([first, ...replies, first].map((reply) => reply.facts));
  return { server: { name: address.name, ...facts, refused }, socket: first.socket };
}

function ask({ name, host, port }: Address, command: string, seconds: number): Promise<Reply> {
  return new Promise((resolve) => {
    const chunks: Buffer[] = [];
    let socket: string | undefined;
    const end = (reply: Reply): void => {
      clearTimeout(timer);
      connection.destroy();
      resolve({ ...reply, socket });
    };
    const timer = setTimeout(() => {
      const fault = socket ? 'it took the connection but gave no answer' : 'no connection';
      end(silence(`${fault} within ${seconds} s`));
    }, seconds * 1000);
    // The sending side stays open, since a server that sees it closed may cut its answer short.
    const connection = connect({ host, port }, () => {
      socket = `${connection.remoteAddress}:${port}`;
      connection.write(command);
    });
    connection.on('data', (chunk) => {
      chunks.push(chunk);
      if (connection.bytesRead > MAX_REPLY_MIB * MEBIBYTE)
        end(silence(`its answer is past the limit of ${MAX_REPLY_MIB} MiB`));
    });
    connection.on('end', () => end(replyIn(Buffer.concat(chunks).toString(), name)));
    connection.on('error', (error) => end(silence(causeOf(error))));
  });
}

function silence(cause: string): Reply {
  return { facts: { mode: 'silent', cause } };
}

/** A name with several addresses fails with an error for each. */
function causeOf(error: NodeJS.ErrnoException): string {
  const { errno = 0, syscall, message } = error instanceof AggregateError ? error.errors[0] : error;
  if (syscall === 'getaddrinfo') return 'the name does not resolve';
  return getSystemErrorMap().get(errno)?.[1] ?? message;
}

function replyIn(text: string, name: string): Reply {
  if (text === '')
    return silence(
      'it closed the connection with no answer, as a TLS port does, or a proxy with nothing behind it',
    );
  try {
    const answer = parseAnswers(text, name).find(({ command, facts }) => command ?? facts.mode);
    if (answer) return { facts: answer.facts, isRefusal: text.includes('not in the whitelist') };
    return silence(`this is not ZooKeeper's client port: it said ${quoted(text.split(/[\r\n]/, 1)[0])}`);
  } catch (error) {
    if (error instanceof InputError) return silence(error.message);
    throw error;
  }
}
