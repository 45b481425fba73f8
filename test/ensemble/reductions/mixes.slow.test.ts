// The reductions where servers read each other's bytes differently. test/ensemble/tcp has the cover.
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { answersOf, checked, planWith, reportFor } from '../../features/check/checking.js';
import { EXACT, expectAnswers, finishedReport, requireSmall } from '../../features/check/comparing.js';
import { naiveSearch } from '../../features/check/naive-search.js';
import {
  cases,
  jobs,
  MIXES,
  mixed,
  NO_FAULT,
  ONE_FAULT,
  planOfCase,
  SHAPES,
} from '../../features/check/random-cases.js';
import { seeded } from '../../support/seeded.js';

const NONE = { reductions: 'none' };
const SMALL = { faults: [...NO_FAULT, ...ONE_FAULT], networks: ['any', 'any', 'any', 'fifo'] };
const EQUAL = { zxids: ['1.1', '1.1', '1.1'] };

it.each(Object.entries(MIXES))(
  'auto, generic and none answer as a naive search does where %s',
  async (name, pair) => {
    const drawing = fc.oneof(
      cases(mixed(jobs({ ...SMALL, shapes: SHAPES[2] }), [pair])),
      cases(mixed(jobs({ ...SMALL, shapes: SHAPES[3] }), [pair]), { steps: [30, 60] }),
    );
    const property = fc.asyncProperty(drawing, async (drawn) => {
      await requireSmall(drawn, NONE, 300);
      const { answers, states } = naiveSearch(await planOfCase(drawn));
      expect((await expectAnswers(drawn, NONE, answers)).stats.states).toBe(states);
      await expectAnswers(drawn, { reductions: 'generic' }, answers);
      await expectAnswers(drawn, {}, answers);
    });
    await fc.assert(property, seeded(5, Object.keys(MIXES).indexOf(name)));
  },
);

it('auto answers as an exact search does for three servers', async () => {
  const drawing = cases(mixed(jobs({ shapes: SHAPES[3], faults: NO_FAULT })), { steps: [0, 10] });
  const property = fc.asyncProperty(drawing, async (drawn) => {
    await requireSmall(drawn, EXACT, 1000);
    await expectAnswers(drawn, {}, answersOf(await finishedReport(drawn, EXACT)));
  });
  await fc.assert(property, seeded(6));
});

/** 2 is behind 3, and 1 joins. Each answer hangs on what the joiner reads, or on the bcVote that it is sent. */
const JOINING = { name: 'joining', text: 'disk 1 2 3 zxid=1.1\nestablished 3 epoch=1 followers=2\n' };

it.each([
  ['ZOOKEEPER-1818-fixed', 'ZOOKEEPER-1732', '3.8'],
  ['3.8', '3.8', 'ZOOKEEPER-1732'],
  ['3.4.5', '3.4.5', '3.4.14'],
  ['3.4.5', '3.4.14', '3.4.5'],
])('a joiner of %s gets behind %s and %s, with every reduction as with none', async (...serverRules) => {
  const job = { from: JOINING, serverRules };
  const answers = answersOf(await checked({ ...job, ...NONE }));
  expect(answers.verdicts).toMatchObject({ recovers: 'holds' });
  expect(answers.outcomes).toContain('1:FOLLOWING/1/3 2:FOLLOWING/1/3 3:LEADING/1/3');
  const report = await checked(job);
  expect([answersOf(report), report.reductions.fallbacks]).toEqual([answers, []]);
});

// biome-ignore format: a table
it.each([
  ['dead-data', { ...EQUAL, serverRules: ['3.4.5', '3.4.14', '3.4.14'], until: 'elected', giveUps: 1 }],
  ['handshake-order', { ...EQUAL, serverRules: ['3.4.5', '3.4.14', '3.4.14'] }],
  ['tallies', { ...EQUAL, serverRules: ['3.8', '3.4.14', '3.8'] }],
  ['tallies', { servers: 2, zxids: ['1.1', '1.1'], serverRules: ['3.3.6', '3.4.14'], until: 'elected' }],
  ['passive-observers', { ensemble: { voters: [1, 3], observers: [2] }, zxids: [0, 0], serverRules: ['3.4.14', '3.4.5', '3.4.14'], giveUps: 1 }],
  ['eager-learners', { ...EQUAL, serverRules: ['3.4.14', '3.8', '3.8'], down: [3], until: 'replicated', writes: 1, skip: ['recovers'] }],
  ['strict-order', { ...EQUAL, serverRules: ['3.4.0', '3.4.14', '3.4.14'], until: 'elected' }],
  ['calm-skip', { servers: 2, zxids: [0, 0], serverRules: ['3.4.14', '3.8'], schedules: 'all' }],
  ['calm-gaps', { servers: 2, zxids: [1, 0], serverRules: ['3.4.5', '3.4.14'], schedules: 'all', giveUps: 1 }],
  ['calm-gaps', { servers: 2, leader: 2, rules: '3.4.14', nextRules: '3.8', schedules: 'all' }],
])('%s changes no answer in a mix', async (reduction, job) => {
  const [auto, without] = [await checked(job), await checked({ ...job, without: [reduction] })];
  expect(answersOf(auto)).toEqual(answersOf(without));
  expect(auto.reductions.used).toContain(reduction);
});

it.each([
  ['deaf', ['3.5.7', '3.5.7', '3.4.5']],
  ['calledBy', ['ZOOKEEPER-3720', '3.6', '3.5']],
])('a message can still make a decided server %s', async (mark, serverRules) => {
  const marksDecided = {
    name: 'marks-decided',
    kind: 'sometimes',
    claim: 'A message leaves its mark on a decided server',
    when: ({ before: [before], after: [after] }) =>
      before.state === 'FOLLOWING' && !before[mark] && Boolean(after[mark]),
    test: () => true,
  };
  const plan = await planWith({ ...EQUAL, serverRules, until: 'elected' });
  const { properties } = await reportFor({ ...plan, properties: [marksDecided] });
  expect(properties).toMatchObject([{ verdict: 'possible' }]);
});

it('the reductions that five servers need stay on for 3.4 with 3.8, and not where a message leaves a mark', async () => {
  const usedFor = async (serverRules) =>
    (await checked({ servers: 2, zxids: [0, 0], serverRules })).reductions.used.filter((name) =>
      ['tallies', 'dead-data', 'handshake-order'].includes(name),
    );
  expect(await usedFor(['3.8', '3.4'])).toEqual(['tallies', 'dead-data', 'handshake-order']);
  expect(await usedFor(['3.5.7', '3.4.5'])).toEqual(['tallies']);
  expect(await usedFor(['ZOOKEEPER-3720', '3.5'])).toEqual(['tallies']);
});
