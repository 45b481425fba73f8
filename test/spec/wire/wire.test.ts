import { describe, expect, test } from 'vitest';
import { settle } from '../../../spec/calm/settle.js';
import { begin } from '../../../spec/cluster/start.js';
import { mixOf } from '../../../spec/releases/mix.js';
import { releaseRuleSet } from '../../../spec/releases/releases.js';
import { extendRuleSet } from '../../../spec/releases/rule-set.js';
import { RELEASES } from '../../../spec/releases/versions.js';
import { wireOf } from '../../../spec/releases/wire-of.js';
import { makeDisk } from '../../../spec/server/disk.js';
import { majorityEnsemble } from '../../../spec/server/ensemble.js';
import { makeZxid } from '../../../spec/server/zxid.js';
import { diagnose } from '../../../src/ensemble/traces/diagnosis.js';
import { recordTrace } from '../../../src/ensemble/traces/record.js';
import { renderTraceText, storyOf } from '../../../src/ensemble/wording/story-of.js';
import { check, defineRules } from '../../../src/index.js';

const SEVERAL = extendRuleSet(releaseRuleSet('3.6'), 'several', () => ({ openingFormat: () => 'addresses' }));
const named = (name) => (typeof name === 'string' ? releaseRuleSet(name) : name);

/** Three servers with equal disks, all down. */
function ensembleOf(names, { next, ...changes } = {}) {
  const ruleSet = mixOf(names.map(named), next && named(next));
  const start = {
    conditions: {
      ensemble: majorityEnsemble(3),
      network: 'any',
      until: 'established',
      down: [],
      committed: 0n,
      ...changes,
    },
    disks: names.map(() => makeDisk(makeZxid(1, 1), 2)),
    prefix: [],
  };
  const walk = begin(start, ruleSet);
  /** Each of the servers takes the action, and then the calm schedule runs. */
  const calmAfter = (action, ...ids) => {
    for (const server of ids) expect(walk.take({ action, server })).toBeTruthy();
    const run = settle(walk.cluster, walk.setup);
    for (const transition of run.transitions) walk.record(transition);
    return run;
  };
  return {
    walk,
    calmAfter,
    viewOf: (id) => walk.cluster.servers[id - 1].view,
    trace: () => recordTrace({ property: null }, { start, ruleSet, transitions: walk.transitions }),
  };
}

/** 2 and 3 have settled when 1 starts. */
function withLatecomer(names, changes = {}) {
  const ensemble = ensembleOf(names, changes);
  expect(ensemble.calmAfter('start', 2, 3).end).toBe('settled');
  return { ...ensemble, run: ensemble.calmAfter('start', 1) };
}

test('servers of one release skip the bytes, and do just what they do with them', () => {
  for (const release of RELEASES.filter((name) => /^3\.[34]\.[056]$|^3\.[5-9]\.[07]$/.test(name))) {
    const short = releaseRuleSet(release);
    const long = extendRuleSet(short, release, (base) => ({ keepsBcVote: () => base.keepsBcVote() }));
    const [skipped, read] = [short, long].map((rules) => withLatecomer([rules, rules, rules]));
    expect([skipped, read].map(({ walk }) => walk.setup.wire !== undefined)).toEqual([false, true]);
    expect(JSON.stringify(read.trace().steps), release).toBe(JSON.stringify(skipped.trace().steps));
  }
  expect(wireOf(mixOf(['3.8', '3.9'].map(named)), majorityEnsemble(2), false)).toBeUndefined();
});

test('a trace says where a message was read as something other than was sent', () => {
  const trace = withLatecomer(['3.8', '3.4.14', '3.4.14']).trace();
  const misread = trace.steps.filter(({ misreading }) => misreading);
  expect(new Set(misread.map(({ server }) => server))).toEqual(new Set([1]));
  expect(misread[0].misreading).toEqual({
    format: '40-bytes',
    fields: [{ field: 'version', sent: 1, read: 0 }],
  });
  const sentence = 'sent in the 40-byte format with version 1, and read with version 0';
  expect(renderTraceText(trace).replace(/\s+/g, ' ')).toContain('40-byte');
  expect(misread[0].reason).toContain(sentence);
  expect(storyOf(trace).steps.flatMap(({ details = [] }) => details)).toContain(sentence);
});

test("a vote of 3.3.6 counts with its zxid's epoch, and loses to a higher currentEpoch", () => {
  const { calmAfter, viewOf, trace } = ensembleOf(['3.4.14', '3.4.14', '3.3.6'], { until: 'elected' });
  calmAfter('start', 1, 2, 3);
  const { misreading } = trace().steps.find(({ server, message }) => server === 1 && message?.from === 3);
  expect(misreading.fields).toContainEqual({ field: 'peerEpoch', sent: null, read: 1 });
  expect([1, 2].map((id) => viewOf(id).proposal.leader)).toEqual([2, 2]);
});

describe('bcVote', () => {
  const epochsToldTo1 = ({ walk }) => [
    ...new Set(
      walk.transitions.flatMap(({ step }) =>
        step.sent.flatMap(({ to, message }) =>
          to === 1 && message.state !== 'LOOKING' ? message.peerEpoch : [],
        ),
      ),
    ),
  ];

  test('answers a voter that sends no version', () => {
    const ensemble = withLatecomer(['3.4.5', '3.4.14', '3.4.14']);
    expect([ensemble.run.end, epochsToldTo1(ensemble)]).toEqual(['settled', [2]]);
    expect(ensemble.trace().steps.some(({ reason }) => reason.endsWith('(bcVote)'))).toBe(true);
  });

  test('is not kept where every server sends one', () => {
    const ensemble = withLatecomer(['3.8', '3.4.14', '3.4.14']);
    expect([ensemble.viewOf(2).currentVote.bcVote, epochsToldTo1(ensemble)]).toEqual([undefined, [3]]);
  });
});

describe.each(['any', 'fifo', 'tcp'])('on %s', (network) => {
  test('a higher id whose opening cannot be read is cut off', () => {
    const { walk, calmAfter } = ensembleOf(['3.5', '3.5', SEVERAL], { network });
    expect(diagnose(calmAfter('start', 1, 2, 3), walk.setup)).toContain(
      '3 can never join leader 2 of epoch 3: 1 (3.5.10) cannot read the opening message of 3 (several), and only',
    );
  });

  test('a lower id whose opening cannot be read joins an election, and not a leader that sits', () => {
    const { walk, calmAfter } = ensembleOf([SEVERAL, '3.5', '3.5'], { network });
    expect(calmAfter('start', 1, 2, 3).end).toBe('settled');
    expect(calmAfter('give-up', 1).end).toBe('settled');
    calmAfter('crash', 1);
    expect(diagnose(calmAfter('start', 1), walk.setup)).toContain(
      '1 can never join leader 3 of epoch 3: 2 (3.5.10) cannot read the opening message of 1 (several), and itself dials',
    );
  });

  test('36 bytes are dropped', () => {
    const { walk, calmAfter } = ensembleOf(['3.8', '3.4.5', '3.4.5'], { network });
    expect(diagnose(calmAfter('start', 1, 2, 3), walk.setup)).toContain(
      '1 (3.8.6) drops the 36-byte notifications of 2 (3.4.5) and 3 (3.4.5)',
    );
  });

  test('36 bytes leave 3.5.7 deaf until it is restarted', () => {
    const { walk, calmAfter, viewOf } = ensembleOf(['3.5.7', '3.4.14', '3.4.5'], { network });
    expect(diagnose(calmAfter('start', 1, 2, 3), walk.setup)).toContain(
      '1 (3.5.7) cannot parse the 36-byte notifications of 3 (3.4.5), so its receiver thread has died',
    );
    expect(calmAfter('crash', 3).end).not.toBe('settled');
    calmAfter('crash', 1);
    expect([calmAfter('start', 1).end, viewOf(1).deaf]).toEqual(['settled', undefined]);
  });
});

test('a server that has been upgraded writes and reads as its next release', () => {
  const { calmAfter, trace } = ensembleOf(['3.4.14', '3.4.14', '3.4.14'], { next: '3.8', upgrade: {} });
  calmAfter('start', 1, 2, 3);
  const misreadAfter = (id) => {
    const from = trace().steps.length;
    expect(calmAfter('restart', id).end).toBe('settled');
    const misread = trace()
      .steps.slice(from)
      .filter(({ misreading }) => misreading);
    return [...new Set(misread.map(({ server, message }) => `${message.from}>${server}`))].sort();
  };
  expect([1, 2].map(misreadAfter)).toEqual([['2>1', '3>1'], ['3>2']]);
});

test.each([
  { serverRules: ['3.4', '3.3.6', '3.4'] },
  { rules: '3.3.6', nextRules: '3.4' },
  { rules: '3.4', nextRules: '3.3' },
])('the handshake between 3.3.6 and a later release is refused: %o', (job) =>
  expect(check(job)).rejects.toThrow('the handshake between 3.3.6 and 3.4.14 is not modelled'),
);

test('a report says what it leaves out of the wire', async () => {
  const several = defineRules('3.6', () => ({ openingFormat: () => 'addresses' }));
  const notesOf = async (rules) =>
    (await check({ servers: 2, zxids: [0, 0], until: 'elected', ...rules })).notes.join();
  expect(await notesOf({ rules: several })).toContain('Every server has the changed rule openingFormat');
  expect(await notesOf({ serverRules: [several, '3.5'] })).toContain('connect only if the higher id dials');
  expect(await notesOf({ serverRules: [several, '3.4'] })).not.toMatch(/dials|Every server/);
});
