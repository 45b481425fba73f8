import { stripVTControlCharacters } from 'node:util';
import { expect, test } from 'vitest';
import { renderTraceText } from '../../src/ensemble/wording/story-of.js';
import { traceFacts } from '../../src/ensemble/wording/summary.js';
import { bare, cyclic, eventful, hostile, play, randomWalk, twoLeading } from './stories.js';

test('a summary, a column for each server with its changes marked, and the end state', async () => {
  expect(renderTraceText(await twoLeading())).toMatchInlineSnapshot(`
    "two-leading is possible
    Claim: Two servers are LEADING at once
    Happens at step 11: 3 decides to lead: its wait ends with the votes of {1, 3}

    Rules     3.9.5, the election alone
    Servers   voters {1, 2, 3}
    Start     all at zxid 0.0, epoch 0
    Faults    none
    Network   needs loss

    * marks a change. z is a zxid (EPOCH.COUNTER), e an epoch and r a round.
    step  server 1  server 2  server 3
       1 *votes 1   down      down       1 starts, and proposes itself in round 1
                                         (what it sends to 2 and 3 is lost)
       2  votes 1  *votes 2   down       2 starts, and proposes itself in round 1
       3  votes 1   votes 2  *votes 3    3 starts, and proposes itself in round 1
    ---- the search begins here ------------------------------------------------------------------------
       4 *votes 2   votes 2   votes 3    2→1 votes 2 (z0.0 e0 r1)
                                         1 adopts 2: same epoch, same zxid, higher id
                                         (what it sends to 3 is lost)
       5  votes 2   votes 2   votes 3    2→2 votes 2 (z0.0 e0 r1)
                                         2 counts its own vote for itself
       6  votes 2  *waits 2   votes 3    1→2 votes 2 (z0.0 e0 r1)
                                         2 has a quorum {1, 2} and waits
       7  votes 2  *LEADS     votes 3    2 decides to lead: its wait ends with the votes of {1, 2}
       8 *votes 3   LEADS     votes 3    3→1 votes 3 (z0.0 e0 r1)
                                         1 adopts 3: same epoch, same zxid, higher id
       9  votes 3   LEADS     votes 3    3→3 votes 3 (z0.0 e0 r1)
                                         3 counts its own vote for itself
      10  votes 3   LEADS    *waits 3    1→3 votes 3 (z0.0 e0 r1)
                                         3 has a quorum {1, 3} and waits
      11  votes 3   LEADS    *LEADS      3 decides to lead: its wait ends with the votes of {1, 3}

    At the end
    server 1  LOOKING, round 1, vote 3 (zxid 0.0, epoch 0)
              recvset: 2→2, 3→3
              epochs: current 0, accepted 0; history: up to 0.0
    server 2  LEADING, round 1, vote 2 (zxid 0.0, epoch 0)
              epochs: current 0, accepted 0; history: up to 0.0
    server 3  LEADING, round 1, vote 3 (zxid 0.0, epoch 0)
              epochs: current 0, accepted 0; history: up to 0.0
    "
  `);
});

test('five servers fit in 100 columns', () => {
  const trace = randomWalk(3, 700, { ensemble: { voters: [1, 2, 3, 4, 5], observers: [] }, network: 'fifo' });
  const text = renderTraceText(trace);
  expect(text).toContain('*accepted');
  expect(text.split('\n').filter((line) => line.length > 100)).toEqual([]);
});

test('colour adds nothing but colour', async () => {
  const trace = await eventful();
  const coloured = renderTraceText(trace, { color: true });
  expect(coloured).toContain('\u001b[1;36m*votes 3');
  expect(stripVTControlCharacters(coloured).replace(/ +$/gm, '')).toBe(renderTraceText(trace));
});

test('the summary gives the start, the faults and the demands on the network', async () => {
  const trace = await play(
    `servers 3; observers 4; established 2 epoch=1; disk 1 zxid=1.1; disk 2 3 4 zxid=1.3
     write; crash 2; give-up 1`,
  );
  expect(traceFacts(trace)).toEqual({
    Rules: '3.9.5, election and handshake',
    Servers: 'voters {1, 2, 3}; observers {4}',
    Start:
      '1 at zxid 1.1, epoch 1; 2, 3 and 4 at zxid 1.3, epoch 1; 1.3 is committed; 2 was the established leader',
    Faults: '2 takes a write (step 5), 2 crashes (step 6), 1 gives up (step 7)',
    Network: 'needs nothing but delay',
  });
  expect(traceFacts({ ...trace, calmFrom: 6 }).Faults).not.toContain('gives up');
});

test('a cycle is marked at both ends', async () => {
  const trace = await cyclic();
  const text = renderTraceText(trace);
  expect(text).toContain(`steps ${trace.loop + 1} to ${trace.steps.length} repeat for ever`);
  expect(text).toMatch(new RegExp(`the cycle begins -+\\n +${trace.loop + 1} `));
  expect(text).toContain(`---- back to step ${trace.loop + 1}`);
});

test('a trace with no reasons says what was done', async () => {
  const text = renderTraceText(bare(await twoLeading()));
  expect(text).toMatch(/7 +votes 2 +\*LEADS +votes 3 +2 ends its wait/);
  expect(text).not.toContain('undefined');
});

test('text from the file cannot drive a terminal', async () => {
  const text = renderTraceText(await hostile());
  expect(text).toContain('\\u001b[31m\\u202e');
  expect(text.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Bidi_Control}]/u);
});
