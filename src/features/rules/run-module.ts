import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, extname, resolve, sep } from 'node:path';
import { createJiti, type ModuleCache } from 'jiti';
import { defineRecipe } from '../../../spec/recipes/recipe.js';
import { describeThrown, placeOf, targetOf } from '../../checker/threads/describe.js';
import { loading } from '../../checker/threads/user-code.js';
import { MEBIBYTE, readText } from '../../text/files.js';
import { InputError } from '../../text/input-error.js';
import { isRulesFile } from '../../text/is-rules-file.js';
import type { LoadedRules } from './built-in.js';
import { defineRules } from './define-rules.js';

const require = createRequire(import.meta.url);
/** jiti loads its compiler when it is first needed, which is while the user's file runs. */
const JITI_FOLDER = dirname(require.resolve('jiti/package.json')) + sep;

/** The digest can miss what such a call loads: it may run later, or use Node's loader, which keeps no list. */
const LOADING_CALL = /\brequire\s*(?:\((?!['"]flecheck['"])|[;,)])|\bcreateRequire\b|\bimport\s*\(/;

type RanModule = Pick<LoadedRules, 'digest' | 'unhashable'> & { readonly exported: unknown };

/** Runs a user's TypeScript or JavaScript afresh, with `defineRules` and `defineRecipe` from the running package. */
export async function runModule(file: string): Promise<RanModule> {
  const filename = targetOf(file);
  const source = await readText(file, MEBIBYTE);
  const jiti = createJiti(filename, {
    // The rest of the package root is slow to load, and no rule has a use for it.
    virtualModules: { flecheck: { defineRules, defineRecipe } },
    interopDefault: false,
    moduleCache: false,
    fsCache: false,
    tryNative: false,
  });
  const cache: ModuleCache = {};
  const required: string[] = [];
  const loadedBefore = new Set(Object.keys(require.cache));
  let exports: { default?: unknown } | undefined;
  try {
    // Not async: jiti would leave ES modules to Node, which never reads one twice and knows no `flecheck`.
    const ext = extname(isRulesFile(filename) ? filename : file).toLowerCase();
    const options = { filename, ext, cache, forceTranspile: true };
    exports = loading(file, () => jiti.evalModule(source, options)) as typeof exports;
  } catch (error) {
    throw loadError(file, error);
  } finally {
    // JSON and CommonJS go through Node's own cache, where they would go stale.
    for (const path of Object.keys(require.cache)) {
      if (loadedBefore.has(path) || path.startsWith(JITI_FOLDER)) continue;
      required.push(path);
      delete require.cache[path];
    }
  }
  const hash = createHash('sha256').update(source);
  let unhashable = LOADING_CALL.test(source) ? file : undefined;
  for (const path of [...Object.keys(cache).slice(1), ...required]) {
    const bytes = await readFile(path);
    hash.update('\0').update(bytes);
    if (LOADING_CALL.test(bytes.toString())) unhashable ??= path;
  }
  return { exported: exports?.default ?? exports, digest: hash.digest('hex'), unhashable };
}

function loadError(file: string, error: unknown): InputError {
  const syntax = error instanceof Error && /^ParseError: (.*?)\s*\n\s*(.*):(\d+):\d+$/s.exec(error.message);
  if (!syntax) return new InputError(`${placeOf(file, error)}: ${describeThrown(error)}`);
  const [, cause, path, line] = syntax;
  const place = resolve(path) === targetOf(file) ? `${file}:${line}` : `${file}: ${path}:${line}`;
  return new InputError(`${place}: syntax error: ${cause}`);
}
