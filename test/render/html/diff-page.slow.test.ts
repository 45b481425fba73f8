import { expect, test } from 'vitest';
import { diff } from '../../../src/features/diff/diff.js';
import { subtleDiff } from '../searches.js';
import { activate, eventually, inChromium, onEachScreen, shown, stepOf } from './browser.js';

inChromium("a diff's page", (open) => {
  test('opens on the changed verdict, which leads to its trace', async () => {
    const page = await open(await diff('3.9', '3.3.6', { zxids: [0, 0, 0], until: 'elected', giveUps: 0 }));
    expect(await shown(page, 'h1').textContent()).toBe('DIFFERENT: 3.9.5 and 3.3.6 do not act alike.');
    expect(await page.locator('tr:has(mark)').innerText()).toMatch(/elected-by-quorum.*holds.*violated/s);
    await page.getByRole('link', { name: /violated/ }).click();
    await eventually(() => shown(page, 'h1').textContent()).toBe(
      'elected-by-quorum is violated on the right',
    );
  });

  test('steps the two runs together, side by side, and marks where they part', async () => {
    const document = await subtleDiff();
    const page = await open(document);
    await page.getByRole('link', { name: 'side by side' }).click();
    await eventually(() => shown(page, 'li[aria-current]').count()).toBe(2);
    expect(await stepOf(page)).toBe(document.trace.steps.length);
    const [left, right] = await Promise.all(
      (await shown(page, 'li[aria-current]').all()).map((row) => row.boundingBox()),
    );
    expect([right.y, right.x > left.x + left.width - 1]).toEqual([left.y, true]);
    const differences = await shown(page, '.differs').allTextContents();
    expect(differences).toEqual([expect.stringMatching(/round: 1$/), expect.stringMatching(/round: -1$/)]);
    await page.keyboard.press('ArrowLeft');
    expect(await shown(page, '.differs').count()).toBe(0);
  });

  test('says so if one side cannot take the last step', async () => {
    const { trace, ...rest } = await subtleDiff();
    const shorter = { ...trace, steps: trace.steps.slice(0, -1) };
    const page = await open({ ...rest, trace: shorter, differences: [] }, '#trace=difference&step=999');
    expect(await shown(page, '.reason').allTextContents()).toEqual([
      'These rules do not allow this step',
      rest.rightTrace.steps.at(-1).reason,
    ]);
  });

  onEachScreen(open, (open) => {
    test('says what a changed rule is, even one that it does not know, and folds the outcomes', async () => {
      const document = await subtleDiff();
      const changedRules = [...document.changedRules, 'constructor'];
      const page = await open({ ...document, changedRules, onlyRight: ['1:FOLLOWING/-1/2'] });
      expect(await shown(page, 'table').first().innerText()).toMatch(
        /Left: 3.9.5\s+Right: 3.5.4\s+decidedVote\s+what it keeps of its decision\s+today's rule.*has round -1/s,
      );
      await activate(page.locator('summary', { hasText: 'more changed rules' }));
      expect(await page.locator('details tr').filter({ hasText: 'constructor' }).innerText()).toContain(
        'as in 3.5.4',
      );
      expect(await shown(page, 'li code').count()).toBe(0);
      await activate(page.locator('summary', { hasText: '1 outcome only on the right' }));
      expect(await shown(page, 'li code').textContent()).toBe('1:FOLLOWING/-1/2');
    });
  });
});
