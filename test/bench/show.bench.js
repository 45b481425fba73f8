import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { runScenario } from '../../dist/src/features/scenario/run-scenario.js';
import { measure } from './measure.js';

const CHROMIUM = process.env.CHROMIUM ?? '/usr/bin/chromium';
const STEPS = 2000;

/** Five servers that restart and elect, over and over. */
async function withLongPage(use) {
  const text = `servers 5\n${'start all\nsettle\ncrash all\n'.repeat(20)}`;
  const { trace } = await runScenario({ name: 'restarts', text });
  if (trace.steps.length < STEPS) throw new Error(`the story has only ${trace.steps.length} steps`);
  const folder = mkdtempSync(join(tmpdir(), 'flecheck-'));
  const [json, html] = ['trace.json', 'trace.html'].map((name) => join(folder, name));
  try {
    writeFileSync(json, JSON.stringify({ ...trace, steps: trace.steps.slice(0, STEPS) }, null, 2));
    return await use(measure(['show', json, '--format', 'html', '--out', html]), pathToFileURL(html));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

async function timePage(url) {
  const browser = await chromium.launch({ executablePath: CHROMIUM });
  try {
    const page = await browser.newPage();
    await page.goto(`${url}#step=1000`);
    return await page.evaluate(async () => {
      const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
      await painted();
      const openMs = performance.now();
      for (let press = 0; press < 100; press++) {
        dispatchEvent(new KeyboardEvent('keydown', { key: 'ArrowRight' }));
        await painted();
      }
      return { openMs, stepMs: (performance.now() - openMs) / 100 };
    });
  } finally {
    await browser.close();
  }
}

export default [
  {
    name: 'show, refusing a trace of 300,000 empty steps',
    target: 'under 1 s and 200 MB',
    async run() {
      const { trace } = await runScenario({ name: 'one', text: 'servers 1\nstart 1\n' });
      const input = JSON.stringify({ ...trace, steps: Array(300_000).fill({}) });
      const { seconds, peakMb, status } = measure(['show', '-'], { input, stdio: Array(4).fill('pipe') });
      return {
        result: `${seconds.toFixed(2)} s, ${Math.round(peakMb)} MB`,
        met: status === 2 && seconds < 1 && peakMb < 200,
      };
    },
  },
  {
    name: 'show --format html, 2,000 steps of five servers',
    target: 'under 2 s',
    run: () =>
      withLongPage(({ seconds, peakMb, status }) => ({
        result: `${seconds.toFixed(2)} s, ${Math.round(peakMb)} MB`,
        met: status === 0 && seconds < 2,
      })),
  },
  {
    name: 'that page in Chromium',
    target: 'opens in 1 s, 50 ms a step',
    async run() {
      if (!existsSync(CHROMIUM)) return { result: 'not run: needs Chromium', met: false };
      const { openMs, stepMs } = await withLongPage((_, url) => timePage(url));
      return {
        result: `opens in ${(openMs / 1000).toFixed(2)} s, ${Math.round(stepMs)} ms a step`,
        met: openMs < 1000 && stepMs < 50,
      };
    },
  },
];
