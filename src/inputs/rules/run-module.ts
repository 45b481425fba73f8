import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { extname, resolve } from 'node:path';
import { createJiti, type ModuleCache } from 'jiti';
import { InputError } from '../../text/input-error.js';
import { MEBIBYTE, readText } from '../files.js';
import { defineRules } from './define-rules.js';
import { describeThrown, placeOf } from './describe.js';
import { loading } from './user-code.js';

const MAX_RULES_BYTES = MEBIBYTE;

const NODE_CACHE = createRequire(import.meta.url).cache;

export interface RanModule {
  readonly exported: unknown;
  /** Of the file and of all that it imported, installed packages aside. */
  readonly digest: string;
}

/** Runs a user's TypeScript or JavaScript afresh, with `defineRules` from the running package. */
export async function runModule(file: string): Promise<RanModule> {
  const filename = resolve(file);
  const source = await readText(file, MAX_RULES_BYTES);
  const jiti = createJiti(filename, {
    // The rest of the package root is slow to load, and no rule has a use for it.
    virtualModules: { flecheck: { defineRules } },
    interopDefault: false,
    moduleCache: false,
    fsCache: false,
    tryNative: false,
  });
  const cache: ModuleCache = {};
  const required: string[] = [];
  const loadedBefore = new Set(Object.keys(NODE_CACHE));
  let exports: { default?: unknown } | undefined;
  try {
    // Not async: jiti would leave ES modules to Node, which never reads one twice and knows no `flecheck`.
    const options = { filename, ext: extname(file).toLowerCase(), cache, forceTranspile: true };
    exports = loading(file, () => jiti.evalModule(source, options)) as typeof exports;
  } catch (error) {
    throw loadError(file, error);
  } finally {
    // JSON and CommonJS go through Node's own cache, where they would go stale.
    for (const path of Object.keys(NODE_CACHE).filter((path) => !loadedBefore.has(path) && isOwn(path))) {
      required.push(path);
      delete NODE_CACHE[path];
    }
  }
  const hash = createHash('sha256').update(source);
  const imported = [...Object.keys(cache).slice(1).filter(isOwn), ...required];
  for (const path of imported) hash.update('\0').update(await readFile(path));
  return { exported: exports?.default ?? exports, digest: hash.digest('hex') };
}

function isOwn(path: string): boolean {
  return !path.split(/[\\/]/).includes('node_modules');
}

function loadError(file: string, error: unknown): InputError {
  const syntax = error instanceof Error && /^ParseError: (.*?)\s*\n\s*(.*):(\d+):\d+$/s.exec(error.message);
  if (!syntax) return new InputError(`${placeOf(file, error)}: ${describeThrown(error)}`);
  const [, cause, path, line] = syntax;
  const place = resolve(path) === resolve(file) ? `${file}:${line}` : `${file}: ${path}:${line}`;
  return new InputError(`${place}: syntax error: ${cause}`);
}
