// Which answers come from the same server. To count one server twice would overstate the quorum.
import { InputError } from '../../../text/input-error.js';
import { grouped } from '../../../text/wording.js';
import { type Answer, mergeFacts } from './answer.js';
import { isLocal } from './heading.js';
import { type KnownServer, MAX_KNOWN_SERVERS } from './known-server.js';

const MAX_ANSWERS = 10 * MAX_KNOWN_SERVERS;

/** `zk1.example.com` is taken for `zk1`, if an answer has that name too. */
const DOMAIN = /(?<=^[a-z][\w-]*)(?:\.[a-z][\w-]*)+(?=(?::\d+)?$)/i;

export interface AnswerFile {
  readonly file: string;
  readonly answers: readonly Answer[];
}

interface Named {
  readonly name: string;
  readonly answers: readonly Answer[];
}

export function groupAnswers(files: readonly AnswerFile[]): KnownServer[] {
  const all = files.flatMap(serversIn);
  const keys = new Set(all.map(({ name }) => serverKey(name)));
  const servers = grouped(all, ({ name }) => {
    const short = serverKey(name.replace(DOMAIN, ''));
    return keys.has(short) ? short : serverKey(name);
  });
  return [...servers.values()].map((parts) => {
    const answers = parts.flatMap((part) => part.answers);
    const facts = answers.map((answer) => answer.facts);
    const { name } = parts.find((part) => part.answers.some(({ facts }) => facts.mode)) ?? parts[0];
    const isMute = facts.every(({ mode, id }) => mode === undefined && id === undefined);
    return {
      name,
      ...(isMute ? { mode: 'silent', cause: 'it gave no answer' } : mergeFacts(facts)),
    };
  });
}

/** `zk1-srvr.txt`, `zk1/mntr.json` and `zk1:2181` are one server. */
export function serverKey(name: string): string {
  return name
    .toLowerCase()
    .replace(/:(2181|8080)$|\.(txt|json|out|log)$/, '')
    .split(/[/\\._-]+|(?<=srvr|stat|mntr|conf)(?=\d)/)
    .filter((word) => !/^(|srvr|stats?|status|mntr|monitor|conf)$/.test(word))
    .join('.');
}

function serversIn({ file, answers }: AnswerFile): Named[] {
  if (answers.length > MAX_ANSWERS)
    throw new InputError(`${file}: past the limit of ${MAX_ANSWERS} answers and headings`);
  const sections = [...grouped(answers, ({ heading }) => heading ?? '')];
  if (sections.length > 1) {
    return sections.flatMap(([heading, own]) => {
      if (heading === '') return numbered(file, own);
      if (own.filter(({ command }) => command === 'srvr').length > 1 && isLocal(heading))
        throw new InputError(
          `${file}: several answers are from ${heading}; put each server's name above its own`,
        );
      return { name: heading, answers: own };
    });
  }
  const heading = answers[0]?.heading;
  const servers = numbered(file, answers);
  // A heading that comes once above several servers is a title. One that is repeated names a server.
  const isTitle = servers.length > 1 && answers.filter(isHeading).length === 1;
  if (heading === undefined || isLocal(heading) || isTitle) return servers;
  return [{ name: heading, answers }];
}

function isHeading({ command, facts }: Answer): boolean {
  return command === undefined && facts.mode === undefined;
}

/**
 * Answers with no name above them. Each joins the first server that is in the same mode and has not yet
 * answered that command, so it does not matter whether the loop over servers or over commands was the outer.
 */
function numbered(file: string, all: readonly Answer[]): Named[] {
  const answers = all.filter(({ facts }) => facts.mode);
  const commands = new Set(all.flatMap(({ command }) => command ?? []));
  const servers: Answer[][] = [];
  for (const answer of answers) {
    const same = servers.find(
      (own) =>
        own[0].facts.mode === answer.facts.mode &&
        (answer.command
          ? own.every(({ command }) => command !== answer.command)
          : own.length < commands.size),
    );
    if (same) same.push(answer);
    else servers.push([answer]);
  }
  const spoken = servers.filter(([{ facts }]) => facts.mode !== 'silent');
  // A refusal beside an answer may be the same server's, to another command.
  const isOne =
    spoken.length === 1 && answers.every(({ facts }) => facts.cause?.includes('whitelist') ?? true);
  if (isOne || servers.length <= 1) return [{ name: file, answers: all }];
  return servers.map((own, at) => ({ name: `${file} #${at + 1}`, answers: own }));
}
