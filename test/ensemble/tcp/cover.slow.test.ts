// The cover against real steps of `tcp`: random walks, and the plain search.

import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { settle } from '../../../spec/calm/settle.js';
import { sameEnvelope, serverOf } from '../../../spec/cluster/cluster.js';
import { Walk } from '../../../spec/cluster/walk.js';
import { sameValue } from '../../../spec/server/canonical-key.js';
import { outcomePart } from '../../../src/ensemble/model/outcomes.js';
import { specModel } from '../../../src/ensemble/model/spec-model.js';
import { witnessedBy } from '../../../src/ensemble/model/witnessed-by.js';
import { stopsOf } from '../../../src/ensemble/tcp/calm-verdicts.js';
import { coverOf } from '../../../src/ensemble/tcp/cover.js';
import {
  answersOf,
  checked,
  ELECTION,
  EQUAL,
  planWith,
  reportFor,
  verdictsOf,
} from '../../features/check/checking.js';
import { finishedReport, requireSmall } from '../../features/check/comparing.js';
import { anyMutation } from '../../features/check/mutations.js';
import { cases, mixed, NO_FAULT, ONE_FAULT, planOfCase, SHAPES } from '../../features/check/random-cases.js';
import { seeded } from '../../support/seeded.js';
import { ONE_BREAK, tcpJobs, walk, walkDice } from './walks.js';

const SOME_FAULTS = [
  ...NO_FAULT,
  ...ONE_FAULT,
  ONE_BREAK,
  { ...ONE_BREAK, crashes: 1 },
  { ...ONE_BREAK, giveUps: 1 },
  { connectionFaults: 1 },
];
const ELECTED = [{ until: 'elected' }];
const outcomeOf = ({ servers }) => servers.map(({ view }) => outcomePart(view)).join(' ');
const upperBoundOf = ({ outcomes, unconfirmed }) => [...outcomes, ...(unconfirmed?.outcomes ?? [])];

/** No walk may do what the report rules out. */
async function expectCovered(drawn, walks) {
  await requireSmall(drawn, {}, 1500);
  const plan = await planOfCase(drawn);
  const report = await finishedReport(drawn);
  const verdicts = verdictsOf(report);
  const outcomes = new Set(upperBoundOf(report));
  const ruledOut = plan.properties.filter(({ name }) => ['holds', 'unreachable'].includes(verdicts[name]));
  for (const throws of walks) {
    const { setup, transitions } = walk(plan, throws);
    expect(
      transitions.map(({ after }) => outcomeOf(after)).filter((outcome) => !outcomes.has(outcome)),
    ).toEqual([]);
    expect(
      ruledOut.filter((property) => transitions.some((step) => witnessedBy(property, step, setup))),
    ).toEqual([]);
    if (verdicts.recovers !== 'holds') continue;
    for (const { after } of transitions.filter((_, at) => at % 20 === 19)) {
      for (const stopped of stopsOf(after, setup)) {
        const stopping = new Walk(after, setup);
        expect(stopping.takeAll(stopped.map((server) => ({ action: 'crash', server })))).toBe(true);
        expect(settle(stopping.cluster, setup).end).toBe('settled');
      }
    }
  }
}

// biome-ignore format: a table
it.each([
  ['two servers of any release', 14, cases(tcpJobs({ shapes: SHAPES[2], faults: SOME_FAULTS }))],
  ['three servers of any release', 2, cases(tcpJobs({ shapes: SHAPES[3], faults: NO_FAULT }))],
  ['two servers of different releases', 6, cases(mixed(tcpJobs({ shapes: SHAPES[2], faults: SOME_FAULTS })))],
  ['two servers under changed rules', 20, cases(tcpJobs({ shapes: SHAPES[2], faults: SOME_FAULTS, releases: ['3.9'] }), { mutations: fc.tuple(anyMutation) })],
  ['the election of three under changed rules', 5, cases(tcpJobs({ shapes: SHAPES[3], faults: NO_FAULT, scopes: ELECTED }), { mutations: fc.tuple(anyMutation) })],
])('random walks stay within the report, for %s', async (_, runs, drawing) => {
  await fc.assert(fc.asyncProperty(drawing, walkDice(6, 100), expectCovered), seeded(runs));
});

describe("tcp's outcomes are among those of any", () => {
  it('on random walks with every kind of fault', async () => {
    const job = { ...ELECTION, crashes: 1, giveUps: 1 };
    const any = new Set((await checked(job)).outcomes);
    const plan = await planWith({ ...job, network: 'tcp', connectionFaults: 2 });
    const seen = new Set();
    for (const throws of fc.sample(walkDice(1, 150), seeded(200)).flat())
      for (const { after } of walk(plan, throws).transitions) seen.add(outcomeOf(after));
    expect([...seen].filter((outcome) => !any.has(outcome))).toEqual([]);
    expect(seen.size).toBeGreaterThan(150);
  });

  it.each([
    [{}, 38],
    [{ crashes: 1 }, 99],
  ])('with %j they are the very same', async (faults, count) => {
    const [tcp, any] = [
      await checked({ ...ELECTION, ...faults, network: 'tcp' }),
      await checked({ ...ELECTION, ...faults }),
    ];
    expect(answersOf(tcp)).toEqual(answersOf(any));
    expect(tcp.outcomes).toHaveLength(count);
  });

  it('with a give-up, those that were not reached are listed apart', async () => {
    const job = { ...ELECTION, giveUps: 1 };
    const tcp = await reportFor(await planWith({ ...job, network: 'tcp' }));
    expect(upperBoundOf(tcp).sort()).toEqual((await checked(job)).outcomes);
    expect(tcp).toMatchObject({ complete: false, stoppedBy: null, unconfirmed: { leaders: [] } });
    expect(tcp.unconfirmed.count).toBe(tcp.unconfirmed.outcomes.length);
  });
});

describe('--without cover', () => {
  const TWO = { servers: 2, zxids: [0, 0], network: 'tcp' };

  it('is no pass even if every property asked for has its example', async () => {
    const job = { ...TWO, servers: 1, zxids: [0], without: ['cover'], properties: ['all-agree'] };
    const report = await reportFor(await planWith(job));
    expect(verdictsOf(report)).toEqual({ 'all-agree': 'possible' });
    expect(report).toMatchObject({ stoppedBy: null, complete: false });
  });

  it.each([
    { ...TWO, until: 'elected' },
    { ...EQUAL, network: 'tcp', down: [2], until: 'elected', wildcardAddresses: true, rules: '3.5.7' },
  ])('reaches the same outcomes within its bound, and says that it has one: %j', async (job) => {
    const plain = await reportFor(await planWith({ ...job, without: ['cover'] }));
    const cover = await checked(job);
    expect(plain).toMatchObject({
      stoppedBy: null,
      complete: false,
      outcomes: cover.outcomes,
      reductions: { used: [] },
    });
    for (const [at, { verdict, note }] of plain.properties.entries()) {
      const expected = cover.properties[at].verdict;
      expect(verdict).toBe(expected === 'possible' ? expected : 'incomplete');
      if (verdict === 'incomplete') expect(note).toContain('times out only when its wires are empty');
    }
  });

  it.each([
    [{ connectionFaults: 1, faultKinds: ['dead'] }],
    [{ connectionFaults: 1, faultKinds: ['one-way'] }],
    [{ connectionFaults: 1, faultKinds: ['no-bind'] }],
    [{ wildcardAddresses: true, rules: '3.5.7' }],
  ])('finds the failure to recover that the cover finds: %j', async (flags) => {
    for (const without of [[], ['cover'], ['calm-skip']]) {
      const job = { ...TWO, ...flags, without, properties: ['recovers'], stopAtViolation: true };
      expect(verdictsOf(await reportFor(await planWith(job)))).toEqual({ recovers: 'violated' });
    }
  });
});

it('each real step is a step of the cover, or changes no server and sends nothing', async () => {
  const faults = [{ connectionFaults: 2, crashes: 1, giveUps: 3 }];
  const mutations = fc.array(anyMutation, { maxLength: 1 });
  const drawing = cases(tcpJobs({ shapes: SHAPES[3], faults, scopes: ELECTED }), { mutations });
  const needed = new Set();
  const property = fc.asyncProperty(drawing, walkDice(2, 200), async (drawn, walks) => {
    const plan = await planOfCase(drawn);
    for (const { setup, beginning, transitions } of walks.map((throws) => walk(plan, throws))) {
      const cover = coverOf(setup, beginning);
      const model = cover.widen(specModel(cover.setup, plan.budgets));
      for (const { action, step, before } of transitions) {
        const server = serverOf(before, action.server);
        if (step.sent.length === 0 && sameValue(step.server, server)) continue;
        const match = (action.message ? model.receive(server, action.message) : model.act(server)).find(
          ({ label }) =>
            sameValue(label.step.server, step.server) &&
            step.sent.every((real) => label.step.sent.some((sent) => sameEnvelope(sent, real))),
        );
        expect(match, `${action.action}, which is ${step.event.kind}`).toBeDefined();
        needed.add(match.label.action.action);
      }
    }
  });
  await fc.assert(property, seeded(60));
  expect([...needed]).toEqual(expect.arrayContaining(['deliver', 'poll']));
});
