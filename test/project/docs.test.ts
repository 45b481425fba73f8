// Runs every ```console block of the README and the docs, and follows their links.
import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { EXECUTABLE, ROOT, scratch } from '../support/cli.js';

const PAGES = [
  'README.md',
  ...readdirSync(join(ROOT, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];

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
    expect(`${run.stdout}${run.stderr}`, command).toMatch(patternOf(expected));
  }
}

describe.each(PAGES)('%s', (page) => {
  const text = readFileSync(join(ROOT, page), 'utf8');
  const blocks = blocksOf(text);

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

  test('its links lead to files', () => {
    const targets = [...text.replace(/^```[\s\S]*?^```$/gm, '').matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(
      ([, target]) => target,
    );
    expect(targets.filter((target) => !existsSync(join(ROOT, dirname(page), target)))).toEqual([]);
  });
});

test('the README lists every page', () => {
  const readme = readFileSync(join(ROOT, 'README.md'), 'utf8');
  expect(PAGES.slice(1).filter((page) => !readme.includes(`(${page})`))).toEqual([]);
});
