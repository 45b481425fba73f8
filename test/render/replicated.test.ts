import { ofItf } from '@informalsystems/quint/dist/src/itf.js';
import { expect, test } from 'vitest';
import { writesText } from '../../src/ensemble/wording/replica-text.js';
import { renderTraceText, storyOf } from '../../src/ensemble/wording/story-of.js';
import { runScenario } from '../../src/features/scenario/run-scenario.js';
import { renderHtml } from '../../src/features/show/document-page.js';
import { traceToItf } from '../../src/features/show/itf.js';
import { storyMermaid } from '../../src/render/mermaid.js';
import { OLD_ACK } from '../spec/replication/openings.js';
import { source } from '../support/story.js';

const { trace } = await runScenario(source(`${OLD_ACK}; settle`));
const story = storyOf(trace);

test('each packet is drawn from the step that sent it to the step that reads it', () => {
  const packets = story.steps.flatMap(({ arrows = [] }, step) =>
    arrows
      .filter(({ kind, sentAt }) => kind === 'packet' && sentAt)
      .map(({ from, to, label, sentAt }) => `${from}>${to} ${label}: ${sentAt} to ${step}`),
  );
  expect(packets).toEqual([
    '3>1 PROPOSAL 1.2: 4 to 7',
    '1>3 ACK 1.2: 8 to 19',
    '3>1 TRUNC 1.1: 18 to 21',
    '3>1 PROPOSAL 1.2: 18 to 22',
    '3>1 NEWLEADER: 18 to 23',
    '3>1 COMMIT 1.2: 19 to 26',
    '3>2 PROPOSAL 1.2: 4 to 27',
    '3>2 COMMIT 1.2: 19 to 28',
    '1>3 ACK 1.0: 25 to 30',
    '3>1 UPTODATE: 30 to 31',
  ]);
  expect(story.steps[18].arrows).toEqual([]);
  expect(storyMermaid(story)).toContain('S1->>S3: ACK 1.2, sent at step 8');
  expect(renderHtml(trace)).toContain('class="arrow packet" data-sent="8" data-step="19"');
});

test('a card has memory beside the disk, and what is on each link', () => {
  expect(story.steps[0].cells[0].facts).toEqual({
    epochs: 'current 1, accepted 1',
    log: '1.1',
    snapshot: 'empty',
  });
  expect(story.steps[18].cells[2].facts).toMatchObject({
    log: '1.1, 1.2',
    memory: '1.1',
    'to 1': 'TRUNC 1.1, PROPOSAL 1.2, NEWLEADER',
    'from 1': 'ACK 1.2 (old)',
  });
  expect(story.steps[21].cells[0]).toMatchObject({ changes: ['log 1.1', 'memory 1.1'], mark: 'disk' });
  expect(story.steps[28].cells[1]).toMatchObject({ changes: ['memory 1.2'], mark: undefined });
});

test('the text says what is sent, and ends with memory beside the disk', () => {
  const text = renderTraceText(trace);
  expect(text).toContain('*3 sends 1: TRUNC 1.1, PROPOSAL 1.2, NEWLEADER');
  expect(text).toMatch(/1 reads COMMIT 1\.2 from 3\n +\(sent at step 19\)/);
  expect(text).toContain('log: 1.1, 1.2; snapshot: 1.1; memory: 1.1, 1.2');
});

test('a long list of writes is shortened, and its holes still show', () => {
  const writes = ['0x100000001', '0x100000002', '0x100000003', '0x100000005', '0x200000001', '0x200000002'];
  expect(writesText(writes)).toBe('1.1-1.3, 1.5, 2.1, 2.2');
});

test("Quint's reader takes the replicas", () => {
  const itf = traceToItf(trace);
  expect(ofItf(JSON.parse(JSON.stringify(itf)))).toHaveLength(trace.steps.length + 1);
  const [, { replica }] = itf.states[28].servers['#map'][1];
  const [first, second] = ['4294967297', '4294967298'].map((zxid) => ({ '#bigint': zxid }));
  expect(replica.value).toMatchObject({ log: [first], memory: [first, second], queue: [second] });
});
