// What the renderers add for the tcp network and for a change of membership.
import { ofItf } from '@informalsystems/quint/dist/src/itf.js';
import { parseSequence } from '@mermaid-js/diagram-sequence/language';
import { expect, test } from 'vitest';
import { flightsOf } from '../../src/ensemble/wording/flights.js';
import { openingOf } from '../../src/ensemble/wording/full-steps.js';
import { renderTraceText, storyOf } from '../../src/ensemble/wording/story-of.js';
import { traceToItf } from '../../src/features/show/itf.js';
import { storyMermaid } from '../../src/render/mermaid.js';
import { brokenConnection, handOver, play, randomWalk, twoLeading } from './stories.js';

const fates = (trace, from, to) =>
  flightsOf(trace)
    .filter((flight) => flight.message.from === from && flight.to === to)
    .map(({ sentAt, deliveredAt, fate }) => [fate, sentAt, deliveredAt]);

test('on tcp a message flies from its write to its receipt, or to the fault that loses it', async () => {
  expect(fates(await brokenConnection(), 2, 1)).toEqual([
    ['repeated', 6, 7],
    ['lost', 3, null],
  ]);
  const story = 'network tcp; start 1 2; connect 2 -> 1; transmit 2 -> 1';
  expect(fates(await play(`${story}; crash 1`), 2, 1)).toEqual([['pending', 3, null]]);
  expect(fates(await play(`${story}; crash 2; receive 2 -> 1`), 2, 1)).toEqual([['delivered', 3, 5]]);
  expect(fates(await play(`${story}; hang 1 2; transmit 1 -> 2`), 1, 2)).toEqual([['lost', 5, null]]);
});

test('in any walk on tcp, each receipt is paired with an earlier write of that very message', () => {
  let received = 0;
  for (let seed = 1; seed <= 8; seed++) {
    const trace = randomWalk(seed, 300, { network: 'tcp' });
    for (const { message, sentAt, deliveredAt } of flightsOf(trace)) {
      if (deliveredAt === null) continue;
      received++;
      expect(sentAt).toBeLessThan(deliveredAt);
      expect(message).toEqual(trace.steps[deliveredAt].message);
    }
  }
  expect(received).toBeGreaterThan(200);
});

test('the text has each queue as it changes, and at the end', async () => {
  const text = renderTraceText(await brokenConnection());
  expect(text).toMatch(/\*recvqueue of 1 \[2 votes 2\]\n +\*2→1 open\n/);
  expect(text).toContain('(the new connection of step 7 repeated it)');
  expect(text).toContain('links: 2→1 open; 2→2 wire [votes 2]; 2→3 dialling, queue [votes 2]');
});

test('the text has each configuration as it changes, and at the end', async () => {
  const trace = await handOver();
  const text = renderTraceText(trace);
  expect([text.match(/\*pending/g).length, text.match(/\*config 1\.1/g).length]).toEqual([3, 2]);
  expect(text).toMatch(/config: \{1, 2, 3\} v1\.0\n +pending: \{1, 2\} \+ \{3\} v1\.1\n/);
  expect(openingOf(trace).servers[0].config).toEqual(trace.steps[0].servers[0].config);
});

test("Mermaid's parser reads the dials, the queues and the reconfig", async () => {
  const read = (trace) => {
    const { model, diagnostics } = parseSequence(storyMermaid(storyOf(trace)));
    expect([...diagnostics, ...model.warnings]).toEqual([]);
    return model.statements.map(({ from, to, text }) => (from ? `${from}>${to} ${text}` : text));
  };
  const tcp = read(await brokenConnection());
  expect(tcp).toEqual(expect.arrayContaining(['S2>S1 connects', 'S1>S2 breaks', 'S1>S2 dials, hangs up']));
  expect(tcp.join()).toContain('recvqueue of 1');
  expect(read(await handOver())).toContain('S3>S1 COMMITANDACTIVATE');
});

test('ITF gains connections or configurations only where the trace has them', async () => {
  const [plain, tcp, change] = [await twoLeading(), await brokenConnection(), await handOver()].map(
    traceToItf,
  );
  for (const itf of [tcp, change]) expect(ofItf(itf)).toHaveLength(itf.states.length);
  expect(JSON.stringify(plain)).not.toMatch(/"(connections|config|pending)"/);
  expect(tcp.vars).toEqual(['servers', 'step', 'connections']);
  expect(tcp.states[8].connections['#map'][0][1].recvqueue).toMatchObject([
    { leader: { value: { '#bigint': '2' } } },
  ]);
  expect(change.states[4].servers['#map'][2][1].pending.value.observers).toEqual({
    '#set': [{ '#bigint': '3' }],
  });
});
