import { describe, expect, it } from 'vitest';
import { Pacer } from '../../../src/engine/pacer.js';
import { runOnce } from '../../../src/features/simulate/one-run.js';
import { planWith, reportFor, resultFor, verdictsOf } from '../../features/check/checking.js';

const TWO = { servers: 2, zxids: ['1.1', '1.1'] };
const ACCEPTED = { ...TWO, acceptedEpochs: [5, 5], properties: ['epochs-never-decrease'] };
const forgetsAccepted = (base) => ({
  boot: (disk) => base.boot({ ...disk, acceptedEpoch: disk.currentEpoch }),
});
const story = (...lines) => ({ name: 'story', text: lines.join('\n') });
const on =
  (kind) =>
  ({ event }) =>
    event.kind === kind;

async function reportWith(job, property) {
  const added = [{ name: 'own', claim: 'own', ...property }];
  return reportFor({ ...(await planWith(job)), properties: added, added, checksRecovery: false });
}

describe('the first boots', () => {
  it.each([
    {},
    { network: 'fifo' },
    { network: 'tcp' },
    { network: 'tcp', without: ['cover'], maxStates: 50 },
    { zxids: 'all' },
    { stopAtViolation: true },
  ])('can lower an epoch, with %j', async (flags) => {
    const { properties } = await reportFor(await planWith({ ...ACCEPTED, ...flags }, forgetsAccepted));
    expect(properties).toMatchObject([{ verdict: 'violated', trace: { steps: [{ action: 'start' }] } }]);
  });

  it('are shown in a simulated run', async () => {
    const run = await runOnce(await planWith(ACCEPTED, forgetsAccepted), 1, 0, new Pacer(() => false));
    expect([...run.witnesses.keys()]).toEqual(['epochs-never-decrease']);
  });

  it("are shown to a rules file's property, each of them", async () => {
    const test = (_, { after }) => after[0].id === 2;
    const { properties } = await reportWith(TWO, { kind: 'sometimes', when: on('started'), test });
    expect(properties).toMatchObject([
      { verdict: 'possible', trace: { steps: [{ server: 1 }, { server: 2 }] } },
    ]);
  });

  it('do not show a start state that is half built', async () => {
    const test = ({ servers }) => servers.every(({ state }) => state !== 'DOWN');
    expect(verdictsOf(await reportWith(TWO, { kind: 'always', test }))).toEqual({ own: 'holds' });
  });
});

it('a resume is no step, and a property that is about no step says so', async () => {
  const job = { zxids: [0, 0, 0], leaderLost: 3 };
  const own = (when) =>
    reportWith(job, { kind: 'always', when, test: (_, { before }) => before[0].state !== 'DOWN' });
  expect(resultFor(await own(on('resumed')), 'own')).toMatchObject({
    verdict: 'holds',
    note: expect.stringContaining('never ran'),
  });
  const { verdict, note } = resultFor(await own(() => true), 'own');
  expect([verdict, note]).toEqual(['holds', undefined]);
});

describe("a scenario's steps", () => {
  const rebooted = story('servers 2', 'start all', 'crash 1', 'start 1');

  it('are shown to a property of steps', async () => {
    const report = await reportWith(
      { from: rebooted },
      { kind: 'always', when: on('crashed'), test: () => false },
    );
    expect(resultFor(report, 'own').trace.steps.at(-1).action).toBe('crash');
  });

  it('can violate a property of states that holds again where the search begins', async () => {
    const test = ({ servers }) => servers.every(({ state }) => state !== 'DOWN');
    const report = await reportWith({ from: rebooted }, { kind: 'always', test });
    expect(resultFor(report, 'own').trace.steps.at(-1).action).toBe('crash');
  });

  it('do not stand in for an agreement that the search cannot reach', async () => {
    const from = story('servers 3', 'start all', 'settle', 'crash 3', 'start 3');
    const report = await reportFor(
      await planWith({ from, properties: ['all-agree'] }, () => ({
        replyWhenDecided: () => null,
      })),
    );
    expect(report.properties).toMatchObject([{ verdict: 'unreachable', fails: true }]);
  });
});
