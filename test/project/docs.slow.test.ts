// Runs every ```console block of the README and the docs, and follows their links.
import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ProgressLines } from '../../src/cli/progress.js';
import { EXECUTABLE, ROOT, scratch, withoutProgress } from '../support/cli.js';

/** The paths, from the root, of the files anywhere under a folder that have this extension. */
function filesUnder(folder, extension) {
  return readdirSync(join(ROOT, folder), { recursive: true })
    .filter((name) => name.endsWith(extension))
    .map((name) => join(folder, name));
}

const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const DOCS = filesUnder('docs', '.md');

function blocksOf(text) {
  return [...text.matchAll(/^```(.*)\n([\s\S]*?)^```$/gm)].map(([, info, body]) => ({ info, body }));
}

/** A line of only `…` stands for any lines, and `…` inside a line for any text. */
function patternOf(lines) {
  const literal = (text) => text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');
  const parts = lines.map((line) =>
    line.trim() === '…' ? '(?:.*\\n)*?' : `${line.trimEnd().split('…').map(literal).join('.*')} *\\n`,
  );
  return new RegExp(`^${parts.join('')}$`);
}

const proseOf = (page) => read(page).replace(/^```[\s\S]*?^```$/gm, '');

/** GitHub makes an anchor of a heading in lower case, with no punctuation and a hyphen for each space. */
function anchorsOf(page) {
  return [...proseOf(page).matchAll(/^#+ (.*)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

function leadsSomewhere(page, link) {
  const [file, anchor] = link.split('#');
  const target = file ? join(dirname(page), file) : page;
  return existsSync(join(ROOT, target)) && (anchor === undefined || anchorsOf(target).includes(anchor));
}

function runSession(body, cwd) {
  let status = 0;
  for (const entry of body
    .replace(/\\\n\s*/g, '')
    .split(/^\$ /m)
    .slice(1)) {
    const [command, ...expected] = entry.trimEnd().split('\n');
    const script = `(exit ${status}); ${command.replaceAll('npx flecheck', '"$NODE" "$FLECHECK"')}`;
    const env = { ...process.env, NODE: process.execPath, FLECHECK: EXECUTABLE };
    const run = spawnSync('bash', ['-c', script], { cwd, env, encoding: 'utf8' });
    status = run.status;
    expect(`${run.stdout}${withoutProgress(run.stderr)}`, command).toMatch(patternOf(expected));
  }
}

describe.each(['README.md', 'reports/README.md', ...DOCS])('%s', (page) => {
  const blocks = blocksOf(read(page));

  if (blocks.some(({ info }) => info === 'console')) {
    test('its commands print what it shows', () => {
      const cwd = scratch();
      for (const folder of ['docs', 'spec'])
        cpSync(join(ROOT, folder), join(cwd, folder), { recursive: true });
      for (const { info, body } of blocks) {
        const file = /\bfile=(\S+)/.exec(info)?.[1];
        if (file) {
          mkdirSync(dirname(join(cwd, file)), { recursive: true });
          writeFileSync(join(cwd, file), body);
        } else if (info === 'console') runSession(body, cwd);
      }
    });
  }

  test('its links lead to files and headings', () => {
    const links = [...proseOf(page).matchAll(/\]\((?!https?:)([^)]+)/g)].map(([, link]) => link);
    expect(links.filter((link) => !leadsSomewhere(page, link))).toEqual([]);
  });
});

test('the README links to every page', () => {
  const readme = read('README.md');
  expect(DOCS.filter((page) => !readme.includes(`(${page})`))).toEqual([]);
});

test('every page that the source names exists', () => {
  const named = ['spec', 'src']
    .flatMap((folder) => filesUnder(folder, '.ts'))
    .flatMap((file) => read(file).match(/docs\/[\w/-]+\.md/g) ?? []);
  expect(named).not.toEqual([]);
  expect(named.filter((page) => !DOCS.includes(page))).toEqual([]);
});

test('the progress of a slow command is not compared, and its warnings are', () => {
  let stderr = '';
  const verdicts = [{ name: 'all-agree', verdict: 'possible' }];
  const progress = { seconds: 40, secondsLeft: 9, states: 1e6, depth: 3, memoryMb: 90, startStates: 2 };
  new ProgressLines({ write: (text) => (stderr += text) }).show({ ...progress, verdicts });
  expect(stderr).toMatch(/possible\n40 s/);
  expect(withoutProgress(`${stderr}warning: kept\n`)).toBe('warning: kept\n');
});
