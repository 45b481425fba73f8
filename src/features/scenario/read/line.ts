import { closestMatch } from 'leven';
import type { ServerId } from '../../../../spec/server/ensemble.js';
import type { Zxid } from '../../../../spec/server/zxid.js';
import { LAST_EPOCH, parseZxid } from '../../../ensemble/job/parse-zxid.js';
import { InputError } from '../../../text/input-error.js';

export function lineError(file: string, line: number, cause: string): InputError {
  return new InputError(`${file}, line ${line}: ${cause}`);
}

/** Says that a word is none of the known ones, and names the nearest. */
export function unknownWord(what: string, word: string, known: readonly string[]): string {
  const nearest = closestMatch(word.slice(0, MAX_QUOTED), known);
  return `unknown ${what} ${quoted(word)}; the nearest is "${nearest}"`;
}

const MAX_QUOTED = 40;

export function quoted(word: string): string {
  return `"${word.length > MAX_QUOTED ? `${word.slice(0, MAX_QUOTED)}…` : word}"`;
}

/** Space around `=`, `,` and `:` has no meaning, and a comma may also stand before an option. */
function tokensOf(text: string): string[] {
  return text
    .toLowerCase()
    .replace(/ ?([=,:]) ?/g, '$1')
    .replace(/[,:](?=[\w-]+=)/g, ' ')
    .replaceAll('→', '->')
    .replace(/->|\|/g, ' $& ')
    .split(' ');
}

/** One line in lower case: plain words to be taken in order, and `name=value` options to be taken by name. */
export class Line {
  readonly text: string;
  private readonly words: string[] = [];
  private readonly options = new Map<string, string>();
  private taken = 0;

  constructor(
    private readonly file: string,
    readonly number: number,
    typed: string,
  ) {
    this.text = typed.split('#', 1)[0].replace(/\s+/g, ' ').trim();
    for (const token of tokensOf(this.text)) {
      const [name, ...value] = token.split('=');
      if (value.length === 0) {
        for (const word of token.split(/[,:]/)) if (word) this.words.push(word);
      } else if (this.options.has(name)) {
        this.fail(`${quoted(name)} is given twice`);
      } else {
        this.options.set(name, value.join('=').replace(/,$/, ''));
      }
    }
  }

  fail(cause: string): never {
    throw lineError(this.file, this.number, cause);
  }

  peek(): string | undefined {
    return this.words[this.taken];
  }

  word(wanted: string): string {
    return this.words[this.taken++] ?? this.fail(`${wanted} is missing`);
  }

  /** Takes the next word if it is this one. */
  accept(word: string): boolean {
    if (this.peek() !== word) return false;
    this.taken += 1;
    return true;
  }

  /** The words that are left, of which there must be one. */
  rest(wanted: string): string[] {
    const words = [this.word(wanted), ...this.words.slice(this.taken)];
    this.taken = this.words.length;
    return words;
  }

  /** Takes every option. */
  takeOptions<Name extends string>(known: readonly Name[]): Partial<Record<Name, string>> {
    const options = [...this.options].map(([name, value]) => [this.choice('option', known, name), value]);
    this.options.clear();
    return Object.fromEntries(options);
  }

  /** Whatever was not taken is a mistake. */
  end(): void {
    const [option] = this.options;
    const extra = this.peek() ?? option?.join('=');
    if (extra !== undefined) this.fail(`unexpected ${quoted(extra)}`);
  }

  choice<Word extends string>(what: string, known: readonly Word[], word = this.word(`the ${what}`)): Word {
    return known.find((other) => other === word) ?? this.fail(unknownWord(what, word, known));
  }

  integer(wanted: string, word = this.word(wanted)): number {
    const isInteger = /^-?\d+$/.test(word) && Number.isSafeInteger(Number(word));
    // Adding 0 turns -0 into 0.
    return isInteger ? Number(word) + 0 : this.fail(`expected ${wanted}, not ${quoted(word)}`);
  }

  epoch(word: string): number {
    const wanted = `an epoch from 0 to ${LAST_EPOCH}`;
    const epoch = this.integer(wanted, word);
    return epoch >= 0 && epoch <= LAST_EPOCH ? epoch : this.fail(`expected ${wanted}, not ${epoch}`);
  }

  zxid(word = this.word('a zxid')): Zxid {
    return (
      parseZxid(word) ?? this.fail(`expected a zxid (EPOCH.COUNTER, hex or decimal), not ${quoted(word)}`)
    );
  }

  server(ids: readonly ServerId[], word?: string): ServerId {
    const id = this.integer('a server id', word);
    return ids.includes(id) ? id : this.fail(`there is no server ${id}; the servers are ${ids.join(', ')}`);
  }

  servers(ids: readonly ServerId[], words = this.rest('a server id')): ServerId[] {
    return this.distinct(words.map((word) => this.server(ids, word)));
  }

  distinct(ids: ServerId[]): ServerId[] {
    const seen = new Set<ServerId>();
    for (const id of ids) {
      if (seen.has(id)) this.fail(`server ${id} is listed twice`);
      seen.add(id);
    }
    return ids;
  }
}
