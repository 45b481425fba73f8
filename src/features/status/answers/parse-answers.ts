// Finds the answers in a text, among whatever else a terminal shows.
import { type Place, refusal } from '../../config/zoo-cfg/warning.js';
import { adminAnswer, endOfObject } from './admin-json.js';
import { type Answer, type Facts, notWhitelisted } from './answer.js';
import { factsOf } from './fields.js';
import { headingIn } from './heading.js';

const FIELDS = [
  ['srvr', /^(Zookeeper version|Zxid|Mode|Node count):\s*(.*)/i],
  ['mntr', /^zk_(\w+)\s+(.*)/],
  ['conf', /^(clientPort|serverId|(?:server|group|weight)\.\d+)=(.*)/],
] as const;
/** An answer begins with one of these. */
const FIRST_FIELDS = ['zookeeper version', 'version', 'clientport'];
/** `grep`, `pdsh` and `echo -n` put a name before each line. */
const PREFIX =
  /^([\w./-]+(?::\d+)?)(?::\s*| +)(?=Zookeeper version:|Zxid:|Mode:|Node count:|zk_|This ZooKeeper)/;
const NO_CONNECTION =
  /connection refused|connection reset|timed out|no route to host|name or service not known|could not resolve|failed to connect|error contacting service/i;

interface Draft {
  readonly command: Answer['command'];
  readonly place: Place;
  readonly fields: Map<string, string>;
}

/** A heading with no answer below it gives an answer with no facts. */
export function parseAnswers(text: string, file: string): Answer[] {
  const answers: Answer[] = [];
  let heading: string | undefined;
  let draft: Draft | undefined;
  const finish = (): void => {
    if (draft) answers.push({ ...answerOf(draft), heading });
    draft = undefined;
  };
  const add = (answer: Answer): void => {
    finish();
    answers.push({ ...answer, heading });
  };
  const begin = (name: string): void => {
    finish();
    heading = name;
    answers.push({ heading, facts: {} });
  };

  for (const { piece, place } of piecesOf(text, file)) {
    if (piece.startsWith('{')) {
      const answer = adminAnswer(piece, place);
      if (answer) add(answer);
      continue;
    }
    if (piece.startsWith('ClickHouse Keeper version'))
      throw refusal(
        place,
        "this is ClickHouse Keeper's answer, and Keeper elects by Raft, not as ZooKeeper does",
      );
    const [prefix = '', name] = PREFIX.exec(piece) ?? [];
    if (name && name !== heading) begin(name);
    const line = piece.slice(prefix.length);
    const field = fieldIn(line);
    if (field) {
      const { command, key, value } = field;
      if (draft?.command !== command || draft?.fields.has(key) || FIRST_FIELDS.includes(key)) finish();
      draft ??= { command, place, fields: new Map() };
      draft.fields.set(key, value);
      continue;
    }
    const failure = failureIn(line);
    const title = failure ? undefined : headingIn(line);
    if (failure) add({ facts: failure });
    else if (title) begin(title);
  }
  finish();
  return answers;
}

/** Each line that is not blank, except that a JSON object is one piece however many lines it has. */
function* piecesOf(text: string, file: string): Generator<{ piece: string; place: Place }> {
  // The answers to `ruok` and `conf` end with no newline, so the next one may begin on their last line.
  const rest = /imok|version=(?:0|[\da-f]+)|\S[^\r\n]*/g;
  let [line, counted] = [1, 0];
  for (let found = rest.exec(text); found; found = rest.exec(text)) {
    for (; counted < found.index; counted++) if (text[counted] === '\n') line++;
    const place = { file, line };
    if (found[0].startsWith('{')) rest.lastIndex = endOfObject(text, found.index, place);
    yield { piece: text.slice(found.index, rest.lastIndex).trim(), place };
  }
}

function fieldIn(line: string): { command: Answer['command']; key: string; value: string } | undefined {
  for (const [command, pattern] of FIELDS) {
    const [, key, value] = pattern.exec(line) ?? [];
    if (key) return { command, key: key.toLowerCase(), value };
  }
  return undefined;
}

function failureIn(line: string): Facts | undefined {
  if (line.includes('instance is not currently serving requests')) return { mode: 'not-serving' };
  const refused = /^(\w{4}) is not executed because it is not in the whitelist/.exec(line)?.[1];
  const cause = refused ? notWhitelisted(refused) : NO_CONNECTION.exec(line)?.[0].toLowerCase();
  return cause === undefined ? undefined : { mode: 'silent', cause };
}

function answerOf({ command, place, fields }: Draft): Answer {
  const facts = factsOf(fields, place);
  if (facts.mode || command === 'conf') return { command, facts };
  const missing = command === 'srvr' ? 'Mode' : 'zk_server_state';
  throw refusal(place, `the answer that begins here is cut short: it has no ${missing} line`);
}
