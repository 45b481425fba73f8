// The renderers on a story that is not ZooKeeper's, and that has little more than the required fields.
import { parseSequence } from '@mermaid-js/diagram-sequence/language';
import { expect, test } from 'vitest';
import { storyPage } from '../../src/render/html/page.js';
import { storyMermaid } from '../../src/render/mermaid.js';
import type { Story } from '../../src/render/story.js';
import { storyText } from '../../src/render/text.js';
import { inChromium } from './html/browser.js';

const lock = (...holders: string[]) => ({
  text: holders.length > 0 ? 'held' : 'free',
  facts: { holders: holders.join() || 'none' },
  table: [['no', 'client'], ...holders.map((holder, at) => [String(at), holder])],
});

const STORY: Story = {
  title: 'A lock is taken',
  columns: [{ name: 'a', kind: 'client' }, { name: 'the lock' }],
  steps: [
    { sentence: 'Nobody holds it', cells: [{ text: 'idle' }, lock()] },
    { sentence: 'a asks', actor: 'a', cells: [{ text: 'asks' }, lock()] },
    {
      sentence: 'it is granted',
      actor: 'the lock',
      cells: [{ text: 'asks' }, lock('a')],
      arrows: [{ from: 'a', to: 'the lock', label: 'acquire', sentAt: 1 }],
    },
  ],
};

const SIGN = '<img src=x>;\u001b[31m';
const MARKED_UP: Story = {
  title: 'Text stays text',
  columns: [{ name: SIGN, kind: SIGN }],
  steps: [
    { sentence: SIGN, cells: [{ text: '' }] },
    {
      sentence: SIGN,
      actor: SIGN,
      cells: [{ text: SIGN, changes: [SIGN], facts: { [SIGN]: SIGN }, table: [[SIGN], [SIGN]] }],
      arrows: [{ from: SIGN, to: SIGN, label: SIGN }],
      milestones: [SIGN],
    },
  ],
  vocabulary: { node: SIGN, abbreviations: [SIGN], notation: { [SIGN]: SIGN } },
};

test('the text has a column for each node, and ends with their facts', () => {
  expect(storyText(STORY)).toBe(`A lock is taken

* marks a change.
step  client a  the lock
   1 *asks      free       a asks
   2  asks     *held       it is granted

At the end
client a  asks
the lock  held
          holders: a
`);
});

test('no cell, heading or milestone can drive a terminal', () => {
  expect(storyText(MARKED_UP).replaceAll('\n', '')).not.toMatch(/\p{Cc}/u);
});

test("Mermaid's parser reads columns of any name", () => {
  for (const story of [STORY, MARKED_UP]) {
    const { model, diagnostics } = parseSequence(storyMermaid(story));
    expect([...diagnostics, ...model.warnings]).toEqual([]);
    expect(model.statements.filter(({ from }) => from)).toHaveLength(1);
  }
});

inChromium("a story's page", (open) => {
  test('has its arrows and cards, with a table that grows, and no word of ZooKeeper', async () => {
    const page = await open(storyPage(STORY), '#step=2');
    expect(await page.locator('.lanes span').allTextContents()).toEqual(['client a', 'the lock']);
    expect(await page.locator('.wide .arrow[data-sent="1"] text').textContent()).toBe('acquire');
    expect(await page.locator('.card mark').allTextContents()).toEqual(['held', 'a', '0', 'a']);
    expect(await page.locator('.legend li').allTextContents()).toEqual(['message', 'step']);
    expect(await page.content()).not.toMatch(/zxid|server|vote|NaN/i);
  });

  test('keeps the names of columns and facts as text', async () => {
    const page = await open(storyPage(MARKED_UP), '#step=1');
    expect(await page.locator('.card dt').textContent()).toContain('<img src=x>');
    expect(await page.locator('img').count()).toBe(0);
  });
});
