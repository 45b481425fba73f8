import { parseSequence } from '@mermaid-js/diagram-sequence/language';
import { expect, test } from 'vitest';
import { storyOf } from '../../src/ensemble/wording/story-of.js';
import { storyMermaid } from '../../src/render/mermaid.js';
import { printable } from '../../src/text/printable.js';
import { bare, cyclic, eventful, HOSTILE, hostile, play, randomWalk, twoLeading } from './stories.js';

function parsed(trace) {
  const { model, diagnostics } = parseSequence(storyMermaid(storyOf(trace)));
  expect([...diagnostics, ...model.warnings]).toEqual([]);
  return model;
}

const ofKind = (statements, wanted) => statements.filter(({ kind }) => kind === wanted);
const plain = ({ text }) =>
  text.replaceAll('<br/>', ' ').replace(/&#(\d+);/g, (_, code) => String.fromCodePoint(code));

test("Mermaid's parser reads each delivery, loss and reason", async () => {
  const trace = await twoLeading();
  const { participants, statements } = parsed(trace);
  expect(participants.map(({ label }) => label)).toEqual(['server 1', 'server 2', 'server 3']);
  const arrows = ofKind(statements, 'message').map(({ from, to, text }) => `${from}>${to} ${text}`);
  expect(arrows.slice(0, 3)).toEqual([
    'S1>S2 votes 1, zxid 0.0, epoch 0, round 1 (lost)',
    'S1>S3 votes 1, zxid 0.0, epoch 0, round 1 (lost)',
    'S2>S1 votes 2, zxid 0.0, epoch 0, round 1',
  ]);
  expect(arrows.filter((arrow) => !arrow.endsWith('(lost)'))).toHaveLength(6);
});

test('every kind of step keeps its reason', async () => {
  for (const trace of [await eventful(), randomWalk(5, 300)]) {
    const notes = ofKind(parsed(trace).statements, 'note').map(plain);
    expect(notes.slice(1)).toEqual(trace.steps.map(({ reason }, at) => `(${at + 1}) ${reason}`));
  }
});

test('a cycle is a loop of just its steps', async () => {
  const trace = await cyclic();
  const [loop] = ofKind(parsed(trace).statements, 'fragment');
  const numbers = loop.sections[0].statements.flatMap(({ text }) => /^\((\d+)\)/.exec(text)?.[1] ?? []);
  expect(loop.fragment).toBe('loop');
  expect([numbers[0], numbers.at(-1)].map(Number)).toEqual([trace.loop + 1, trace.steps.length]);
});

test('one server, no steps, or no optional fields still make a diagram', async () => {
  const lone = await play('servers 1; start 1; settle');
  expect(parsed(lone).participants).toHaveLength(1);
  expect(parsed({ ...lone, steps: [] }).statements).toHaveLength(1);
  expect(ofKind(parsed(bare(await twoLeading())).statements, 'message')).toHaveLength(6);
});

test('text from the file stays text', async () => {
  const trace = await hostile();
  const { statements } = parsed(trace);
  expect(statements).toHaveLength(parsed(await twoLeading()).statements.length);
  expect(plain(statements[1])).toBe(`(1) ${printable(HOSTILE)}`);
  expect(storyMermaid(storyOf(trace)).replaceAll('<br/>', '')).not.toMatch(/[<`%$"]|style:/);
});
