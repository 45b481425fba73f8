import { expect, test } from 'vitest';
import { printable } from '../../../src/text/printable.js';
import {
  bare,
  brokenConnection,
  cyclic,
  eventful,
  HOSTILE,
  handOver,
  hostile,
  randomWalk,
  twoLeading,
} from '../stories.js';
import { eventually, inChromium, stepOf } from './browser.js';

const isInView = (page, selector) =>
  page.locator(selector).evaluate((element) => {
    const { left, top, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(left + 20, top + height / 2));
  });

inChromium("a trace's page", (open) => {
  test('steps by keys, buttons, the slider and rows, and marks what changed', async () => {
    const page = await open(await twoLeading());
    expect(await page.title()).toBe('two-leading is possible - flecheck');
    const keys = { ArrowLeft: 0, ArrowRight: 1, j: 2, ArrowDown: 3, k: 2, End: 11, PageUp: 1, Home: 0 };
    for (const [key, step] of Object.entries(keys)) {
      await page.keyboard.press(key);
      expect(await stepOf(page), key).toBe(step);
    }
    await page.getByRole('slider').fill('3');
    await page.getByRole('slider').press('ArrowRight');
    expect(await page.locator('.reason').textContent()).toBe('1 adopts 2: same epoch, same zxid, higher id');
    expect(await page.locator('mark').allTextContents()).toEqual(['2 (zxid 0.0, epoch 0)', '2→2']);

    await page.getByText('2 has a quorum').click();
    await page.getByRole('button', { name: 'Next step' }).press('Enter');
    expect(await page.locator('li[aria-current]').textContent()).toMatch(/^72 decides to lead/);
    expect(await page.locator('.card mark').allTextContents()).toEqual(['LEADING']);
    expect(await page.locator('.card mark').getAttribute('title')).toBe('was LOOKING, waiting');
  });

  test('on tcp each card has its queues, and marks those that changed', async () => {
    const page = await open(await brokenConnection(), '#step=7');
    const row = (card, link) => page.locator('.card').nth(card).locator('tr').nth(link).locator('td');
    expect(await row(1, 1).allTextContents()).toEqual(['1', 'open', '-', 'votes 2', 'votes 2']);
    await page.keyboard.press('ArrowRight');
    expect(await page.locator('.card mark').allTextContents()).toEqual(['2 votes 2', '-']);
    expect(await page.locator('td mark').getAttribute('title')).toBe('was votes 2');
    expect(await page.locator('.steps :is(.dial, .cut) text').allTextContents()).toEqual([
      'connects',
      'breaks',
      'dials, hangs up',
      'connects',
    ]);
  });

  test('in a change each card has its active and its pending configuration', async () => {
    const page = await open(await handOver(), '#step=4');
    expect(await page.locator('.card mark').allTextContents()).toEqual(['{1, 2} + {3} v1.1']);
    expect(await page.locator('.card').last().textContent()).toContain('config{1, 2, 3} v1.0pending');
    expect(await page.locator('.card table').count()).toBe(0);
  });

  test('a fragment links to a step, and follows the stepping', async () => {
    const page = await open(await twoLeading(), '#step=7');
    expect(await stepOf(page)).toBe(7);
    await page.keyboard.press('ArrowRight');
    await page.waitForURL(/#step=8$/);
    await page.getByRole('link', { name: 'Happens at step 11' }).click();
    await eventually(() => stepOf(page)).toBe(11);
    await page.goBack();
    await eventually(() => stepOf(page)).toBe(8);
    for (const [fragment, step] of Object.entries({ 'step=999': 11, 'step=x&trace=%': 0, 'step=2.7': 2 })) {
      await page.evaluate((hash) => Object.assign(location, { hash }), fragment);
      await eventually(() => stepOf(page)).toBe(step);
    }
  });

  test('an arrow runs from the row and lifeline of its send to those of its delivery', async () => {
    const page = await open(await twoLeading());
    const ends = await page.locator('.wide .arrow[data-step="10"] path').evaluate((path) =>
      [0, path.getTotalLength()].map((length) => {
        const { x, y } = path.getPointAtLength(length).matrixTransform(path.getScreenCTM());
        const at = (selector, contains) =>
          [...document.querySelectorAll(selector)].find((element) =>
            contains(element.getBoundingClientRect()),
          );
        return [
          at('.lanes span', ({ left, right }) => left < x && x < right).textContent,
          at('li[data-step]', ({ top, bottom }) => Math.abs((top + bottom) / 2 - y) < 1).dataset.step,
        ];
      }),
    );
    expect(ends).toEqual([
      ['server 1', '8'],
      ['server 3', '10'],
    ]);
  });

  test('each kind of step and arrow differs in shape, not in colour alone', async () => {
    const page = await open(await eventful());
    const shapes = await page.evaluate(() => {
      const first = (selector) => document.querySelector(`.steps ${selector}`);
      const stroke = (selector) => {
        const { strokeDasharray, strokeWidth } = getComputedStyle(first(selector));
        return `${strokeDasharray} ${strokeWidth}`;
      };
      const symbol = (mark) => document.querySelector(first(`.mark.${mark}`).getAttribute('href')).innerHTML;
      return [
        ['start', 'step', 'timer', 'disk', 'write', 'give-up', 'crash', 'wipe'].map(symbol),
        ['delivered', 'again', 'late', 'lost', 'packet'].map((kind) => stroke(`.arrow.${kind} path`)),
        ['dotted', 'thin', 'medium', 'dashed', 'thick'].map((look) => stroke(`.life.${look}`)),
      ];
    });
    for (const group of shapes) expect(new Set(group).size).toBe(group.length);
    expect(await page.locator('.legend').innerText()).toMatch(/repeated.*lost.*timer.*disk write.*crash/s);
  });

  test('a cycle is set apart, in light and in dark', async () => {
    const trace = await cyclic();
    const page = await open(trace);
    expect(await page.locator('li.cycle').count()).toBe(trace.steps.length - trace.loop);
    expect(await page.locator('.milestone').last().textContent()).toContain(`back to step ${trace.loop + 1}`);
    const paper = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    expect(await paper()).toBe('rgb(255, 255, 255)');
    await page.emulateMedia({ colorScheme: 'dark' });
    expect(await paper()).toBe('rgb(20, 23, 28)');
  });

  test('2,000 steps open at a link, and the current one stays in view', async () => {
    const trace = randomWalk(1, 2000, { network: 'fifo' });
    const page = await open(trace, '#step=1500');
    expect(await page.locator('.reason').textContent()).toBe(trace.steps[1499].reason);
    for (const key of ['PageUp', 'PageUp', 'End', 'k']) {
      await page.keyboard.press(key);
      expect(await isInView(page, 'li[aria-current]'), key).toBe(true);
    }
  });

  test('a trace with only the required fields shows what it has', async () => {
    const page = await open(bare(await twoLeading()), '#step=7');
    expect(await page.locator('.reason').textContent()).toBe('2 ends its wait');
    expect(await page.locator('.wide .arrow path').count()).toBe(6);
    expect(await page.locator('main').innerText()).not.toMatch(/undefined|NaN/);
  });

  test('with scripts blocked, the summary and the steps can still be read', async () => {
    const page = await open(await twoLeading(), '', { javaScriptEnabled: false });
    expect(await page.getByText('2 has a quorum {1, 2} and waits').isVisible()).toBe(true);
  });

  test('text from the file stays text', async () => {
    const page = await open(await hostile(), '#step=4');
    for (const selector of ['h1', '.callout', '.reason', 'li[aria-current]', '.card >> nth=0'])
      expect(await page.locator(selector).textContent()).toContain(printable(HOSTILE));
    expect(await page.locator('img').count()).toBe(0);
  });
});
