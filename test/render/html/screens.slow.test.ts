import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { storyOf } from '../../../src/ensemble/wording/story-of.js';
import { diff } from '../../../src/features/diff/diff.js';
import { storyMermaid } from '../../../src/render/mermaid.js';
import { failingReport } from '../searches.js';
import { randomWalk, twoLeading } from '../stories.js';
import { activate, eventually, inChromium, once, onEachScreen, shown, stepOf } from './browser.js';

const bug = (number) => JSON.parse(readFileSync(`reports/bugs/ZOOKEEPER-${number}.trace.json`, 'utf8'));
const [CYCLE, WILDCARD] = [4040, 2164].map(bug);
const report = once(failingReport);
const diffOfFive = once(() =>
  diff('3.9', '3.5.4', { servers: 5, zxids: [0, 0, 0, 0, 0], down: [4, 5], until: 'elected', giveUps: 0 }),
);

/** The text of whatever is wider than its box or the screen, and of each explanation taller than its row. */
const cutOff = (page) =>
  page.evaluate(() =>
    [...document.querySelectorAll('html, .story, aside, .card, .card div, td, th, .lanes span, .steps p')]
      .filter(
        (part) =>
          part.scrollWidth > part.clientWidth + 4 ||
          part.getBoundingClientRect().right > innerWidth ||
          (part.matches('.steps p') && part.scrollHeight > part.parentElement.offsetHeight),
      )
      .map((part) => `${part.tagName}: ${part.textContent.slice(0, 80)}`),
  );

const isSeen = (locator) =>
  locator.evaluate((element) => {
    const { left, top, width, height } = element.getClientRects()[0];
    return element.contains(document.elementFromPoint(left + width / 2, top + height / 2));
  });

inChromium('a page', (openOn) => {
  onEachScreen(openOn, (open, screen) => {
    test('a click on the middle of an arrow selects its delivery, or the send of a lost one', async () => {
      const page = await open(CYCLE);
      // Between narrow lanes, the stub of a lost message may lie on another arrow.
      const arrows = page.locator(screen === 'phone' ? '.arrow[data-step] path' : '.steps .arrow path');
      const results = await arrows.evaluateAll((paths) =>
        paths
          .filter((path) => path.ownerSVGElement.clientWidth > 0)
          .map((path) => {
            path.scrollIntoView({ block: 'center' });
            const { x, y } = path
              .getPointAtLength(path.getTotalLength() / 2)
              .matrixTransform(path.getScreenCTM());
            const click = new PointerEvent('click', { bubbles: true, clientX: x, clientY: y });
            document.elementFromPoint(x, y).dispatchEvent(click);
            const { step, sent } = path.parentElement.dataset;
            return [step ?? sent, document.querySelector('.position b').textContent];
          }),
      );
      expect(results.length).toBeGreaterThan(22);
      expect(results.filter(([wanted, got]) => wanted !== got)).toEqual([]);
    });

    test('stepping by a key marks the arrow of each delivery', async () => {
      const page = await open(CYCLE);
      for (const [at, { action }] of CYCLE.steps.entries()) {
        await page.keyboard.press('ArrowRight');
        const marked = await shown(page, `.arrow[aria-current][data-step="${at + 1}"]:has(path)`).count();
        expect([at, marked]).toEqual([at, action === 'deliver' ? 1 : 0]);
      }
    });

    test('no server, explanation, card or table is cut off', async () => {
      const pages = [
        [CYCLE, '#step=30'],
        [WILDCARD, '#step=18'],
        [await report(), ''],
        [await diffOfFive(), ''],
        [await diffOfFive(), '#trace=difference&step=99'],
      ];
      for (const [document, fragment] of pages) {
        const page = await open(document, fragment);
        await page.locator('details').evaluateAll((all) => all.map((one) => one.toggleAttribute('open')));
        expect(await cutOff(page)).toEqual([]);
      }
    });

    test("a diff's captions and explanation stay in view, and a key reaches the other side", async () => {
      const page = await open(await diffOfFive(), '#trace=difference&step=99');
      expect(await isSeen(shown(page, '.callout'))).toBe(true);
      expect(await isSeen(shown(page, '.differs').first())).toBe(true);
      const captions = () => shown(page, '.panel h2').allTextContents();
      const before = await captions();
      await page.keyboard.press('s');
      const [left, right] = ['Left: 3.9.5', 'Right: 3.5.4'];
      expect([...before, ...(await captions())]).toEqual(
        screen === 'phone' ? [left, right] : [left, right, left, right],
      );
      expect(await isSeen(shown(page, 'li[aria-current]').last())).toBe(true);
    });

    test('the panel shows the reason and the server that changed, at every step', async () => {
      const voters = [1, 2, 3, 4, 5];
      const trace = randomWalk(1, 14, { ensemble: { voters, observers: [] } });
      const page = await open(trace);
      for (const { server } of trace.steps) {
        await page.keyboard.press('j');
        expect(await isSeen(page.locator('.card h3').nth(server - 1))).toBe(true);
        expect(await isSeen(page.locator('.reason'))).toBe(true);
      }
    });

    test('going back, by a key or by the browser, returns to the row that was left', async () => {
      const page = await open(await report());
      const link = page.locator('.to-trace').last();
      for (const goBack of [() => page.keyboard.press('Escape'), () => page.goBack()]) {
        await link.evaluate((element) => element.scrollIntoView({ block: 'center' }));
        const { y } = await link.boundingBox();
        expect(await page.evaluate(() => scrollY)).toBeGreaterThan(0);
        await link.press('Enter');
        await eventually(() => link.isVisible()).toBe(false);
        await goBack();
        await eventually(() => link.evaluate((element) => element === document.activeElement)).toBe(true);
        expect((await link.boundingBox()).y).toBe(y);
      }
    });

    test('the key opens and closes by the keyboard, and leaves the trace where it was', async () => {
      const page = await open(await report(), '#trace=recovers&step=3');
      await page.keyboard.press('?');
      const key = await shown(page, '#key').innerText();
      for (const sign of ['1:FOLLOWING/-1/2', '{1, 2} + {3} v1.0', 'looped', '•', '●'])
        expect(key).toContain(sign);
      await page.keyboard.press('End');
      await eventually(() => isSeen(page.locator('#key dd').last())).toBe(true);
      await page.keyboard.press('Escape');
      expect([await page.locator('#key').isVisible(), await stepOf(page)]).toEqual([false, 3]);
    });

    test('an explanation beside sixteen servers fits, or keys scroll to it', async () => {
      const voters = Array.from({ length: 16 }, (_, at) => at + 1);
      const trace = randomWalk(1, 5, { ensemble: { voters, observers: [] } });
      const page = await open(trace);
      const fits = () =>
        shown(page, '.steps p')
          .first()
          .evaluate(
            (reason) => reason.getBoundingClientRect().right <= reason.closest('.story').clientWidth + 1,
          );
      expect(await fits()).toBe(screen === 'laptop');
      for (let presses = 0; presses < 5; presses++) await page.keyboard.press('Shift+ArrowRight');
      await page.keyboard.press('ArrowRight');
      expect([await fits(), await stepOf(page)]).toEqual([true, 1]);
    });

    test('it plays to the end, and pauses on request or when it is stepped', async () => {
      const page = await open(await twoLeading());
      await page.clock.install();
      const after = async (key, ms) => {
        await page.keyboard.press(key);
        await page.clock.runFor(ms);
        return [await stepOf(page), await page.locator('[data-key=Space]').getAttribute('aria-label')];
      };
      await page.clock.pauseAt(Date.now() + 60_000);
      expect(await after('Space', 2500)).toEqual([3, 'Pause']);
      expect(await after('Space', 5000)).toEqual([3, 'Play']);
      expect(await after('Space', 0)).toEqual([4, 'Pause']);
      expect(await after('k', 5000)).toEqual([3, 'Play']);
      await activate(page.locator('[data-key=Space]'));
      expect(await after('Space', 0)).toEqual([4, 'Play']);
      expect(await after('Space', 60_000)).toEqual([11, 'Play']);
      expect(await after('Enter', 0)).toEqual([0, 'Pause']);
    });

    test('a link to an unknown trace says so', async () => {
      for (const document of [await report(), await twoLeading()]) {
        const page = await open(document, '#trace=<i>gone&step=3');
        expect(await shown(page, '[role=alert]').textContent()).toContain('"<i>gone"');
        expect(await isSeen(page.getByRole('alert'))).toBe(true);
        await page.evaluate(() => Object.assign(location, { hash: '' }));
        await eventually(() => page.getByRole('alert').count()).toBe(0);
      }
    });

    test('a call back that reaches its own sender is drawn, in Mermaid too', async () => {
      const trace = WILDCARD;
      const at = trace.steps.findIndex(({ event }) => event.result === 'call-back-looped');
      const page = await open(trace, `#step=${at + 1}`);
      expect(await page.locator('.dial[aria-current] text').allTextContents()).toEqual([
        'dials, hangs up',
        'calls itself',
      ]);
      expect(await isSeen(shown(page, 'li[aria-current]'))).toBe(true);
      expect(await shown(page, '.steps svg').locator('.dial[aria-current] path').count()).toBe(2);
      const { peer } = trace.steps[at];
      expect(storyMermaid(storyOf(trace))).toContain(`S${peer}-->>S${peer}: calls itself`);
    });
  });
});
