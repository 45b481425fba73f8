import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { UNMODELLED_FIXES, unmodelledBetween } from '../../../spec/releases/unmodelled.js';
import { RELEASES } from '../../../spec/releases/versions.js';
import { checkBugs } from '../../../src/features/bugs/check-bugs.js';
import { ROOT } from '../../support/cli.js';

const page = (name) => readFileSync(join(ROOT, `docs/reference/${name}.md`), 'utf8');

test('each bug that is out of reach gets the reason that the docs give', async () => {
  const rows = [
    ...page('bugs')
      .split('## Out of reach')[1]
      .matchAll(/^\| ([\d, ]+) \| (.*) \|$/gm),
  ];
  expect(rows.map(([, issues]) => issues).join()).toContain('3109');
  for (const [, issues, needs] of rows) {
    for (const issue of issues.split(', ')) {
      const { name, message } = await checkBugs([`ZOOKEEPER-${issue}`]).catch((error) => error);
      expect([name, needs.toLowerCase()], issue).toEqual([
        'InputError',
        expect.stringContaining(message.split('it needs ')[1]),
      ]);
    }
  }
});

test('each fix that is not modelled has real releases, and a row in the docs', () => {
  for (const { issues, spans } of UNMODELLED_FIXES) {
    expect(RELEASES).toEqual(expect.arrayContaining(spans.flat()));
    expect(page('releases')).toContain(`| ${issues.join(', ')} |`);
  }
  const between = (...releases) =>
    unmodelledBetween(...releases).map(({ fix, side }) => `${fix.issues} ${side}`);
  expect(between('3.9.3', '3.9.4')).toEqual(['4787 right', '4886 right']);
  expect(between('3.5.8', '3.5.7')).toEqual(['2307 left', '3756 left']);
});
