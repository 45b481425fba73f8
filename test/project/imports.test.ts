import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path/posix';
import { expect, test } from 'vitest';
import { ROOT } from '../support/cli.js';

/** A part may import its own files, and those of the layers after its own. */
const LAYERS = [
  ['src/cli', 'src/index.ts'],
  ['src/features'],
  ['src/ensemble', 'src/recipes'],
  ['src/checker'],
  ['src/render'],
  ['src/documents'],
  ['src/text'],
  ['spec', 'src/engine'],
];

const partOf = (file) => LAYERS.flat().find((part) => file.startsWith(part));
const layerOf = (file) => LAYERS.findIndex((parts) => parts.includes(partOf(file)));

const SOURCES = ['spec', 'src']
  .flatMap((top) => readdirSync(join(ROOT, top), { recursive: true }).map((file) => `${top}/${file}`))
  .filter((file) => file.endsWith('.ts'))
  .map((file) => ({ file, text: readFileSync(join(ROOT, file), 'utf8') }));

const IMPORTS = SOURCES.flatMap(({ file, text }) =>
  [...text.matchAll(/(?:from |import\()'([^']+)'/g)].map(([, name]) => ({
    file,
    name,
    target: name.startsWith('.') ? join(dirname(file), name) : null,
  })),
);

test('every source file is in a layer', () => {
  expect(SOURCES.filter(({ file }) => !partOf(file)).map(({ file }) => file)).toEqual([]);
});

test('imports run one way', () => {
  const local = IMPORTS.filter(({ target }) => target);
  expect(local.length).toBeGreaterThan(100);
  expect(
    local.filter(({ file, target }) => partOf(file) !== partOf(target) && layerOf(target) <= layerOf(file)),
  ).toEqual([]);
});

/** Each pair of folders that reach each other by imports, in one step or in several. */
function cyclesIn(imports) {
  const reach = new Map();
  for (const { file, target } of imports) {
    if (!reach.has(dirname(file))) reach.set(dirname(file), new Set());
    if (target && dirname(target) !== dirname(file)) reach.get(dirname(file)).add(dirname(target));
  }
  for (const reached of reach.values())
    for (const folder of reached) for (const next of reach.get(folder) ?? []) reached.add(next);
  return [...reach].flatMap(([from, reached]) =>
    [...reached].filter((to) => from < to && reach.get(to)?.has(from)).map((to) => `${from} and ${to}`),
  );
}

test('no folders import each other', () => {
  expect(cyclesIn(IMPORTS)).toEqual([]);
  const backwards = { file: 'spec/server/vote.ts', target: 'spec/calm/settle.js' };
  expect(cyclesIn([...IMPORTS, backwards])).toContain('spec/calm and spec/server');
});

test('the spec has no I/O, clock or randomness', () => {
  const packages = IMPORTS.filter(({ file, target }) => file.startsWith('spec') && !target).map(
    ({ name }) => name,
  );
  expect([...new Set(packages)]).toEqual(['immer']);
  const impure = SOURCES.filter(
    ({ file, text }) =>
      file.startsWith('spec') && /\b(Date|performance|process|console)\.\w|Math\.random/.test(text),
  );
  expect(impure.map(({ file }) => file)).toEqual([]);
});

/** A weak collection anywhere, or at the top of a file a variable or a collection that is there to be filled. */
const KEPT_STATE =
  /\bWeak(Map|Set|Ref)\b|^(export )?((let|var) |const \w+(?!\w|: Readonly)[^=\n]*=\s+(new (Map|Set)\b|\[\]|\{\}))/m;

test('the spec keeps no cache or other state between calls', () => {
  const keeping = SOURCES.filter(({ file, text }) => file.startsWith('spec') && KEPT_STATE.test(text));
  expect(keeping.map(({ file }) => file)).toEqual([]);
});

test.each([
  ['  const known = new WeakMap<Setup, boolean>();', true],
  ['const built = new Map<string, RuleSet>([[TODAY.name, TODAY]]);', true],
  ['export const seen: string[] = [];', true],
  ['const byName: Record<string, Quorum> = {};', true],
  ['let calls = 0;', true],
  ['const NAMES: ReadonlySet<string> = new Set(ALL);', false],
  ['  const visited = new Map();', false],
])('%s is state that outlives a call: %s', (line, isKept) => {
  expect(KEPT_STATE.test(line)).toBe(isKept);
});

test('the engine knows nothing of ZooKeeper', () => {
  const knowing = SOURCES.filter(
    ({ file, text }) => file.startsWith('src/engine') && /zookeeper|zxid|quorum|leader|vote/i.test(text),
  );
  expect(knowing.map(({ file }) => file)).toEqual([]);
});

/** These files, and all that they import in one step or in several. */
function reachedFrom(files) {
  const reached = new Set<string>(files);
  for (const from of reached)
    for (const { file, target } of IMPORTS)
      if (file === from && target) reached.add(target.replace(/js$/, 'ts'));
  return reached;
}

test('a new protocol gets verdicts, text and a page with nothing of ZooKeeper', () => {
  const reached = reachedFrom([
    'src/checker/check-protocol.ts',
    'src/render/text.ts',
    'src/render/html/page.ts',
  ]);
  expect(reached.size).toBeGreaterThan(30);
  const knowing = SOURCES.filter(
    ({ file, text }) =>
      reached.has(file) && (file.startsWith('spec') || /zookeeper|zxid|quorum|vote/i.test(text)),
  );
  expect(knowing.map(({ file }) => file)).toEqual([]);
  expect(readFileSync(join(ROOT, 'test/checker/toy-lock.ts'), 'utf8')).not.toMatch(/^import /m);
});

test('the renderers reach neither the spec nor the stored formats, and name nothing of ZooKeeper', () => {
  const own = SOURCES.filter(({ file }) => file.startsWith('src/render'));
  const reached = reachedFrom(own.map(({ file }) => file));
  expect([...reached]).toContain('src/text/wording.ts');
  expect([...reached].filter((file) => !/^src\/(render|text)\//.test(file))).toEqual([]);
  const names = /zookeeper|zxid|quorum|leader|vote|epoch|server|handshake|LOOKING|FOLLOWING|LEADING/i;
  expect(own.filter(({ text }) => names.test(text)).map(({ file }) => file)).toEqual([]);
});
