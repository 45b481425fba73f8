import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Browser, chromium } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, onTestFinished } from 'vitest';
import { flecheck, scratch } from '../../support/cli.js';
import { needs } from '../../support/needs.js';

const CHROMIUM = process.env.CHROMIUM ?? '/usr/bin/chromium';

const pages = new WeakMap();

/** Several tests open one document, and the command is slow to start. */
function pageOf(document) {
  if (typeof document === 'string') return document;
  if (!pages.has(document)) {
    const { stdout, ...rest } = flecheck(['show', '-', '--format', 'html'], {
      input: JSON.stringify(document),
    });
    expect(rest).toEqual({ status: 0, stderr: '' });
    pages.set(document, stdout);
  }
  return pages.get(document);
}

/**
 * `tests` gets `open(document, fragment, options)`, which shows a page, or a document with the built command. A test
 * fails if its page makes a request, opens a dialog, or logs anything.
 */
export function inChromium(name, tests) {
  needs('Chromium', existsSync(CHROMIUM))(name, () => {
    let browser: Browser;
    beforeAll(async () => {
      browser = await chromium.launch({ executablePath: CHROMIUM });
    });
    afterAll(() => browser?.close());

    tests(async (document, fragment = '', options = {}) => {
      const path = join(scratch(), 'page.html');
      writeFileSync(path, pageOf(document));
      const url = pathToFileURL(path).href;
      const page = await browser.newPage({ viewport: { width: 1280, height: 720 }, ...options });
      const noise = [];
      page.on('request', (request) => request.url() === url || noise.push(request.url()));
      page.on('console', (message) => noise.push(message.text()));
      page.on('pageerror', (error) => noise.push(error.message));
      page.on('dialog', (dialog) => noise.push(dialog.message()));
      onTestFinished(async () => {
        await page.close();
        expect(noise).toEqual([]);
      });
      await page.goto(url + fragment);
      return page;
    });
  });
}

const SCREENS = { laptop: { width: 1366, height: 650 }, phone: { width: 390, height: 720 } };

/** Runs `tests` once for each screen, with an `open` that shows its pages there in dark mode. */
export function onEachScreen(open, tests) {
  describe.each(Object.entries(SCREENS))('in the dark on a %s', (screen, viewport) => {
    tests((document, fragment = '') => open(document, fragment, { viewport, colorScheme: 'dark' }), screen);
  });
}

/** Reaches a control by Tab and presses Enter. A locator's own `press` would skip the order of the tabs. */
export async function activate(control) {
  const { keyboard } = control.page();
  const hasFocus = () => control.evaluate((element) => element === document.activeElement);
  for (let tabs = 0; tabs < 60 && !(await hasFocus()); tabs++) await keyboard.press('Tab');
  expect(await hasFocus()).toBe(true);
  await keyboard.press('Enter');
}

export const shown = (page, selector) => page.locator(`${selector} >> visible=true`);
export const stepOf = async (page) => Number(await shown(page, '.position b').textContent());

/** Retries, since a link is followed a moment after its click. */
export const eventually = (read) => expect.poll(read, { timeout: 30_000 });

/** A document that is made once is also rendered once. */
export const once = (make) => {
  let made: unknown;
  return () => (made ??= make());
};
