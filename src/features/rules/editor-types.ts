// The types of `defineRules` and `defineRecipe` as one file, for an editor that has no `node_modules` to look in.
import { readFile } from 'node:fs/promises';
import { posix } from 'node:path';
import { VERSION } from '../../text/version.js';

const BUILD = new URL('../../../', import.meta.url);
const ENTRIES = ['src/features/rules/define-rules', 'spec/recipes/recipe'];
const RELATIVE_IMPORT = /(['"])(\.\.?\/[^'"]*)\.js\1/g;
export const TYPES_HEADING = '// Written by `flecheck init`';

/** Wraps each declaration file that the compiler wrote in a `declare module`, so the two cannot drift. */
export async function editorTypes(): Promise<string> {
  const paths = new Set(ENTRIES);
  const modules: string[] = [];
  // A set's iterator also visits what is added on the way.
  for (const path of paths) {
    const declarations = (await readFile(new URL(`${path}.d.ts`, BUILD), 'utf8'))
      .replace(RELATIVE_IMPORT, (_match, _quote, relative) => {
        const imported = posix.join(posix.dirname(path), relative);
        paths.add(imported);
        return `'${moduleName(imported)}'`;
      })
      .replace(/^(export )?declare /gm, '$1');
    modules.push(`declare module '${moduleName(path)}' {\n${declarations.replace(/^(?=.)/gm, '    ')}}\n`);
  }
  const heading = `${TYPES_HEADING} ${VERSION}, for editors only. Nothing reads it when a check runs.`;
  return [heading, '/// <reference lib="es2020" />\n', ...modules].join('\n');
}

function moduleName(path: string): string {
  return ENTRIES.includes(path) ? 'flecheck' : `flecheck/${path}`;
}
