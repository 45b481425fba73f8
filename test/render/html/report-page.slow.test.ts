import { expect, test } from 'vitest';
import { check } from '../../../src/features/check/check.js';
import { renderReport } from '../../../src/features/check/text/report-text.js';
import { printable } from '../../../src/text/printable.js';
import { failingReport } from '../searches.js';
import { HOSTILE } from '../stories.js';
import { activate, eventually, inChromium, once, onEachScreen, shown, stepOf } from './browser.js';

const anyLeader = once(() => check({ properties: ['leader-is-voter'], workers: 1 }));

inChromium("a report's page", (open) => {
  const heading = (page) => shown(page, 'h1').textContent();

  test('opens on verdicts and leaders, which lead to their traces and back', async () => {
    const page = await open(await failingReport());
    expect(await heading(page)).toBe('FAIL: recovers is violated.');
    expect(await page.locator('tbody tr').first().innerText()).toMatch(/recovers.*violated/s);

    await page.getByRole('link', { name: /violated/ }).press('Enter');
    await eventually(() => heading(page)).toBe('recovers is violated');
    await page.keyboard.press('ArrowRight');
    await page.waitForURL(/#trace=recovers&step=1$/);
    await page.keyboard.press('Escape');
    await eventually(() => heading(page)).toBe('FAIL: recovers is violated.');

    await page.getByRole('link', { name: 'server 2' }).first().click();
    await eventually(() => stepOf(page)).toBeGreaterThan(0);
    expect(await shown(page, '.reason').textContent()).toMatch(/^2 decides to lead/);
    await page.getByRole('link', { name: 'All verdicts' }).click();
    await eventually(() => heading(page)).toBe('FAIL: recovers is violated.');
  });

  test('has the orders of a rolling restart, and what the cover of tcp left open', async () => {
    const report = await check({ servers: 1, nextServers: 3, rolling: true, workers: 1 });
    const page = await open({ ...report, unconfirmed: { count: 2, leaders: [], outcomes: [] } });
    const text = await page.locator('.overview').innerText();
    expect(text).toMatch(/2 unsafe\s+2,3,1 3,2,1/);
    expect(text).toContain('2 more outcomes, neither ruled out');
  });

  test("a property's name stays text, and still links to its trace", async () => {
    const report = await failingReport();
    const properties = report.properties.map((result) =>
      result.fails ? { ...result, name: HOSTILE } : result,
    );
    const page = await open({ ...report, properties, notes: [HOSTILE], warnings: [HOSTILE] });
    expect(await page.getByRole('rowheader').first().textContent()).toBe(printable(HOSTILE));
    expect(await page.locator('img').count()).toBe(0);
    await page.getByRole('link', { name: /violated/ }).click();
    await eventually(() => heading(page)).toBe('recovers is violated');
  });

  onEachScreen(open, (open) => {
    test('every leader links to the step that elects or establishes it', async () => {
      const page = await open(await anyLeader());
      const steps = [];
      for (const chip of await page.locator('.chip').all()) {
        await activate(chip);
        await eventually(() => heading(page)).toMatch(/^Server/);
        steps.push(
          `${await heading(page)}: ${await shown(page, '.card.thick:has(mark) h3 b').textContent()}`,
        );
        await page.keyboard.press('Escape');
        await eventually(() => heading(page)).toMatch(/^PASS/);
      }
      expect(steps).toEqual(
        ['elected', 'established'].flatMap((stage) =>
          [1, 2, 3].map((id) => `Server ${id} is ${stage}: ${id}`),
        ),
      );
    });

    test('a leader from before the run links to no election, in a report without their traces either', async () => {
      const report = await check({ servers: 2, nextServers: 3, leader: 2, workers: 1 });
      for (const [leaderTraces, text] of [
        [report.leaderTraces, 'server 2, only as leader at the start'],
        [undefined, 'server 2'],
      ]) {
        const page = await open({ ...report, leaderTraces });
        expect(await page.locator('span.chip').allTextContents()).toEqual([text]);
      }
    });

    test('a search that was stopped reads as its text does, and claims no needs', async () => {
      const report = await check({ maxStates: 20, workers: 1 });
      const page = await open(report);
      const text = renderReport(report);
      expect(await heading(page)).toBe(text.trimEnd().split('\n').at(-1));
      expect(await heading(page)).toMatch(/^NO ANSWER.*--max-states/);
      await activate(
        page.locator('summary', { hasText: /\d+ branches .* before the search stopped/.exec(text)[0] }),
      );
      const words = await page.locator('.overview').innerText();
      expect(words.match(/\(so far\)/g)).toEqual(text.match(/\(so far\)/g));
      expect(words).toContain(report.unreached[0].does);
      expect(await page.locator('details td').count()).toBe(report.unreached.length);
    });
  });
});
