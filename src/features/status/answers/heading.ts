// The lines by which people and scripts say whose answer follows.
import { isLoopback } from '../../config/zoo-cfg/address-warnings.js';

const NAME = String.raw`[\w./][\w.:/-]*`;
const LONGEST_LINE = 500;

/** In the order of trust: `kubectl exec zk-0 -- nc localhost 2181` asks zk-0. */
const COMMANDS = [
  String.raw`\b(?:nc|ncat|netcat|telnet)(?: -[wq] ?\d+| -\w+)* (${NAME}) (\d+)`,
  String.raw`\bcurl\b.*?([\w.-]+):(\d+)/commands`,
  String.raw`\bexec(?: (?:-[ncue]|--(?:namespace|container|context|user|env)) \S+| -[\w-]+(?:=\S+)?)* (${NAME})`,
  String.raw`\bssh(?: -[FJilop] \S+| -\S+)* (?:\S+@)?(${NAME})`,
  // Ansible
  String.raw`^(${NAME}) \| [A-Z]+!?(?: \| rc=\d+ >>| =>)`,
  String.raw`^\W?[\w.-]+@([\w.-]+).*[$#] .`,
].map((pattern) => new RegExp(pattern));

const TITLE = new RegExp(
  String.raw`^[-=#*>\[ ]*(?:(?:server|host|node|pod):? )?(${NAME}(?:(?<!:) \d+)?)[-=#*<\] ]*$`,
  'i',
);
/** Words that stand alone on a line of an answer, or that name a command. */
const NOT_NAMES = /^(clients|membership|imok|r[ow]|srvr|stat|mntr|conf|ruok|\.+)$/i;

/** Such a name means another server on each machine. */
export function isLocal(name: string): boolean {
  return isLoopback(name.replace(/:\d+$/, ''));
}

/** The server that a line names, as in `==> zk1 <==`, `zk1:2181` or `$ echo srvr | nc zk1 2181`. */
export function headingIn(line: string): string | undefined {
  if (line.length > LONGEST_LINE) return undefined;
  const words = line.replace(/\s+/g, ' ');
  const names = COMMANDS.flatMap((command) => command.exec(words)?.slice(1).join(':') ?? []);
  if (names.length > 0) {
    const [first, ...others] = names;
    const machine = others.find((name) => !isLocal(name));
    // One machine may run several servers, so a port other than the usual ones stays in the name.
    return isLocal(first) && machine ? machine + first.replace(/^[^:]*(:(2181|8080)$)?/, '') : first;
  }
  const title = TITLE.exec(words)?.[1].replace(/[:-]+$/, '');
  return title === undefined || NOT_NAMES.test(title) ? undefined : title.replace(/ (?=\d{4,5}$)/, ':');
}
