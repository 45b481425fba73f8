// YAML as values that know their line. Every scalar stays the text that was written, as a container gets it.
import { type Document, isNode, isScalar, LineCounter, parseAllDocuments, visit } from 'yaml';
import { InputError } from '../../../text/input-error.js';

const MAX_ALIASES = 1000;

/** A value that is absent, or of another kind than is asked for, has no text, keys or items. */
export class YamlValue {
  constructor(
    readonly file: string,
    private readonly value: unknown,
    private readonly path: readonly (string | number)[],
    private readonly lineOf: (path: readonly (string | number)[]) => number,
  ) {}

  get line(): number {
    return this.lineOf(this.path);
  }

  get exists(): boolean {
    return this.value !== undefined;
  }

  get text(): string | undefined {
    return typeof this.value === 'string' ? this.value : undefined;
  }

  get keys(): string[] {
    const { value } = this;
    return value && typeof value === 'object' && !Array.isArray(value) ? Object.keys(value) : [];
  }

  get items(): YamlValue[] {
    return Array.isArray(this.value) ? this.value.map((_, at) => this.at(at)) : [];
  }

  at(...path: (string | number)[]): YamlValue {
    const step = (value: unknown, key: string | number): unknown =>
      value && typeof value === 'object' && Object.hasOwn(value, key) ? Reflect.get(value, key) : undefined;
    return new YamlValue(this.file, path.reduce(step, this.value), [...this.path, ...path], this.lineOf);
  }

  refusal(cause: string): InputError {
    return new InputError(`${this.file}:${this.line}: ${cause}`);
  }
}

/** One value for each document of the text. */
export function parseYaml(text: string, file: string): YamlValue[] {
  const lineCounter = new LineCounter();
  const refusal = (offset: number, cause: string): InputError => {
    const hint = text.includes('{{') ? '; if this is a template, give the output of helm template' : '';
    return new InputError(`${file}:${lineCounter.linePos(offset).line}: not valid YAML: ${cause}${hint}`);
  };
  // The library's own test for repeated keys takes quadratic time.
  const options = {
    schema: 'failsafe',
    merge: true,
    uniqueKeys: false,
    prettyErrors: false,
    logLevel: 'error',
  } as const;
  return parseAllDocuments(text, { ...options, lineCounter }).map((document) => {
    const [error] = document.errors;
    if (error) throw refusal(error.pos[0], error.message);
    const badKey = findBadKey(document);
    if (badKey) throw refusal(badKey.offset, badKey.cause);
    // What an alias or a merge brings in has no node of its own, so it takes the line of its nearest parent.
    const lineOf = (path: readonly (string | number)[]): number => {
      const node = document.getIn(path, true);
      if (isNode(node) || path.length === 0)
        return lineCounter.linePos((isNode(node) && node.range?.[0]) || 0).line;
      return lineOf(path.slice(0, -1));
    };
    try {
      return new YamlValue(file, document.toJS({ maxAliasCount: MAX_ALIASES }), [], lineOf);
    } catch (fault) {
      throw refusal(document.range[0], (fault as Error).message);
    }
  });
}

function findBadKey(document: Document): { offset: number; cause: string } | undefined {
  let found: { offset: number; cause: string } | undefined;
  visit(document, {
    Map(_, { items }) {
      const seen = new Set<unknown>();
      for (const { key } of items) {
        const offset = (isNode(key) && key.range?.[0]) || 0;
        if (!isScalar(key)) found ??= { offset, cause: 'a key is not plain text' };
        else if (seen.has(key.value)) found ??= { offset, cause: 'a key is set twice' };
        else seen.add(key.value);
      }
    },
  });
  return found;
}
