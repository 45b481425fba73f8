import { describe, expect, it } from 'vitest';
import { replay, runScenario, simulate, traceToScenario } from '../../../src/index.js';
import { checked, planWith, reportFor, resultFor, verdictsOf } from '../../features/check/checking.js';
import { naiveSearch } from '../../features/check/naive-search.js';

/** Server 1 is sent history of epoch 2, and may crash before it stores its new epoch. */
const BEHIND = { servers: 2, zxids: ['1.1', '2.1'], crashes: 1 };
const properties = ['recovers', 'refuses-to-boot'];
const BOTH = { recovers: 'violated', 'refuses-to-boot': 'possible' };
const neverReboots = (base) => ({ boot: (disk) => (disk.currentEpoch > 1 ? null : base.boot(disk)) });

describe('a crashed server that refuses to boot', () => {
  it.each([
    {},
    { reductions: 'generic' },
    { reductions: 'none' },
    { network: 'fifo' },
    { network: 'tcp' },
    { servers: 3, zxids: ['1.1', '2.1', '2.1'], down: [3] },
  ])('violates recovers if the quorum needs it, with %j', async (flags) => {
    const report = await checked({ ...BEHIND, properties, ...flags });
    expect(verdictsOf(report)).toEqual(BOTH);
    for (const { note, trace } of report.properties) {
      expect(note).toMatch(/\d refuses to boot, because its last zxid 2.1 .*ZOOKEEPER-2354/);
      expect(trace.steps[(trace.calmFrom ?? trace.steps.length) - 1].event.kind).toBe('boot-refused');
      expect((await runScenario({ name: 'story', text: traceToScenario(trace) })).verdict).toBe('passed');
    }
  });

  it('does not violate it if a quorum runs without it', async () => {
    const report = await checked({ zxids: ['1.1', '1.1', '1.1'], crashes: 1, properties });
    expect(verdictsOf(report)).toEqual({ ...BOTH, recovers: 'holds' });
  });

  it('is repaired by the marker file of the 3.4 line', async () => {
    const report = await checked({ ...BEHIND, rules: '3.4.14', properties });
    expect(verdictsOf(report)).toEqual({ recovers: 'holds', 'refuses-to-boot': 'unreachable' });
  });

  it("is not taken for ZOOKEEPER-2354 where a rules file's boot is the cause", async () => {
    const report = await checked({ ...BEHIND, zxids: ['1.1', '1.1'], properties }, neverReboots);
    expect(resultFor(report, 'recovers').note).toMatch(
      /^No quorum can ever run: \d refuses .* its rules turn down/,
    );
    expect(JSON.stringify(report.properties)).not.toContain('ZOOKEEPER');
  });

  it('is found by a simulation, which goes on, as this failure is known', async () => {
    const job = { ...BEHIND, giveUps: 0, writes: 0, runs: 300, properties };
    const simulation = await simulate(job);
    expect([verdictsOf(simulation), simulation.stats.runs]).toEqual([BOTH, 300]);
    const { note, trace } = resultFor(simulation, 'recovers');
    expect(note).toContain('ZOOKEEPER-2354');
    expect(await replay(trace)).toMatchObject({ replays: true, propertyChecked: true });
    expect((await replay(trace, { rules: '3.4.14' })).replays).toBe(false);
  });
});

it.each(['any', 'fifo', 'tcp'])(
  'a quorum that refuses its first boot violates recovers, on %s',
  async (network) => {
    const report = await checked({ servers: 2, zxids: ['2.1', '1.1'], epochs: [1, 1], network, properties });
    expect(verdictsOf(report)).toEqual(BOTH);
    expect(resultFor(report, 'recovers').note).not.toContain('2354');
  },
);

it('a start state that is not the first of many may be the one that cannot boot', async () => {
  const refusesSecondWrite = () => ({ boot: (disk) => (disk.zxid % 2n === 0n ? null : disk) });
  expect(verdictsOf(await checked({ servers: 2, properties }, refusesSecondWrite))).toEqual(BOTH);
});

it.each([
  [{ ...BEHIND, network: 'fifo' }, undefined, 'violated'],
  [{ ...BEHIND, zxids: ['1.1', '1.1'], network: 'fifo' }, undefined, 'holds'],
  [{ ...BEHIND, zxids: ['1.1', '1.1'], network: 'fifo' }, neverReboots, 'violated'],
])(
  'has the verdict of really restarting the crashed servers in each state (%#)',
  async (job, rules, recovers) => {
    const plan = await planWith({ ...job, properties }, rules);
    const { verdicts } = naiveSearch(plan).answers;
    expect([verdictsOf(await reportFor(plan)), verdicts.recovers]).toEqual([verdicts, recovers]);
  },
);
