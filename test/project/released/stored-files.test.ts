// Files that a release wrote or read still open, with nothing dropped.
import { readFileSync, writeFileSync } from 'node:fs';
import {
  diff,
  readDocument,
  renderHtml,
  renderTraceText,
  replay,
  runScenario,
  traceToScenario,
} from 'flecheck';
import { expect, test } from 'vitest';
import { eachRelease } from './releases.js';

const OPENED_FORMATS = ['flecheck-trace', 'flecheck-report', 'flecheck-diff'];

eachRelease(({ filesIn, path, json }) => {
  async function expectToOpen(file) {
    const document = await readDocument(path(file));
    expect(document).toMatchObject(json(file));
    expect(renderHtml(document)).toContain('</html>');
  }

  test.each(filesIn('stored', /\.(trace|report|diff)\.json$/))('%s opens whole', expectToOpen);

  test('each trace, report and diff that a command printed opens whole', async () => {
    const documents = Object.values(json('stored/printed.json'))
      .map((document) => (document.format === 'flecheck-run' ? document.trace : document))
      .filter(({ format }) => OPENED_FORMATS.includes(format));
    expect(new Set(documents.map(({ format }) => format))).toEqual(new Set(OPENED_FORMATS));
    for (const [at, document] of documents.entries()) {
      writeFileSync(path(`out/${at}.json`), JSON.stringify(document));
      await expectToOpen(`out/${at}.json`);
    }
  });

  test.each(filesIn('stored', /\.trace\.json$/))('each step of %s is told, and tried', async (file) => {
    const { steps, property } = json(file);
    const trace = await readDocument(path(file));
    expect(renderTraceText(trace)).toMatch(new RegExp(`^\\s*${steps.length}\\b`, 'm'));
    expect(traceToScenario(trace)).toMatch(/^expect /m);
    // After a fix to the spec, a step may no longer be possible, so `replays` is not tested.
    expect(await replay(trace)).toMatchObject({ steps: steps.length, property });
  });

  test.each([...filesIn('scenarios', /./), ...filesIn('stored', /\.scenario$/)])(
    '%s is played to its last line',
    async (name) => {
      const text = readFileSync(path(name), 'utf8');
      const lines = text.split('\n').map((line) => line.replace(/#.*/, '').trim());
      const { commands } = await runScenario({ name, text });
      const first = lines.findIndex((line) =>
        /^(start|resume|restart|write|reconfig|crash|hang|block|lose-port|expect)\b/.test(line),
      );
      const played = commands.filter(({ line }) => line > first).map(({ line }) => lines[line - 1]);
      expect(played).toEqual(lines.slice(first).filter(Boolean));
    },
  );

  test.each(['stored/starter.ts', 'rules/every-rule.ts'])(
    '%s still means what its release does',
    async (file) => {
      const job = { servers: 2, zxids: ['1.1', '1.2'], giveUps: 0, writes: 1, workers: 1, exactBounds: true };
      const { same, complete, changedRules, right } = await diff('3.9.5', path(file), job);
      const text = readFileSync(path(file), 'utf8');
      const namesBy = (pattern) => [...text.matchAll(pattern)].map(([, name]) => name);
      // `same` is null when the job is too small to reach some rule of the file.
      expect(same).not.toBe(false);
      expect(complete).toBe(true);
      expect(changedRules).toEqual(expect.arrayContaining(namesBy(/^ {2}(\w+): \(/gm)));
      // The files' own properties say only that they were shown what the release showed them.
      for (const name of namesBy(/^ {6}name: '(.+)'/gm))
        expect(right.properties.find((result) => result.name === name)?.verdict, name).toMatch(
          /holds|possible/,
        );
    },
  );
});
