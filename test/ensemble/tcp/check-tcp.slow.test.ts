import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { check } from '../../../src/features/check/check.js';
import {
  checked,
  EQUAL,
  planWith,
  reportFor,
  resultFor,
  verdictsOf,
  weighted,
} from '../../features/check/checking.js';
import { flecheck, scratch } from '../../support/cli.js';
import { source, story } from '../../support/story.js';

const RECOVERY = { ...EQUAL, network: 'tcp', properties: ['recovers'], outcomes: false };
const recoveryOf = async (job, overrides = undefined) =>
  resultFor(await reportFor(await planWith({ ...RECOVERY, ...job }, overrides)), 'recovers');

describe('recovers', () => {
  test.each([
    ['dead', '1 can never join leader 3 of epoch 1: the connection between 1 and 3 is dead and looks open'],
    ['one-way', '1 can never join leader 3 of epoch 1: 3 cannot dial 1'],
    ['no-bind', 'among 1, 2 and 3: 3 is elected over and over, and its quorum port will not bind'],
  ])('is violated by one fault of the kind %s, with every server up', async (kind, cause) => {
    const { verdict, note, trace } = await recoveryOf({ connectionFaults: 2, faultKinds: [kind] });
    expect([verdict, note, trace.stopped]).toEqual(['violated', expect.stringContaining(cause), []]);
    expect(trace.steps.filter(({ event }) => event.kind === 'connection-fault')).toHaveLength(1);
  });

  test('is not harmed if the server that cannot bind is not the best', () => {
    const ended = story('network tcp; lose-port 2; start 1 2; deliver all; finalize 1 2; start 3; settle');
    expect([ended.calm.end, ended.view(3).state]).toEqual(['settled', 'LEADING']);
  });

  test('holds after breaks, with an observer too', async () => {
    const breaks = { connectionFaults: 2, faultKinds: ['break'] };
    expect((await recoveryOf({ ...breaks, down: [2], crashes: 1 })).verdict).toBe('holds');
    const ensemble = { voters: [1, 2, 3], observers: [4] };
    expect((await recoveryOf({ ...breaks, connectionFaults: 1, ensemble, down: [2] })).verdict).toBe('holds');
  });

  test('finds a failure that takes two faults, and none with one', async () => {
    const from = source('network tcp; servers 2; established 2; give-up 1');
    const faults = (connectionFaults) =>
      recoveryOf({ zxids: undefined, from, faultKinds: ['break', 'one-way'], connectionFaults });
    expect((await faults(1)).verdict).toBe('holds');
    expect((await faults(2)).verdict).toBe('violated');
  });

  test('is violated with no such fault by a lone quorum that never resends', async () => {
    const job = { ensemble: weighted(2, 1), zxids: ['1.1', '1.1'], giveUps: 1 };
    const { trace } = await recoveryOf(job);
    expect(trace.steps.map(({ event }) => event.kind)).toEqual(
      expect.arrayContaining(['put-back', 'reconnecting']),
    );
    expect((await recoveryOf({ ...job, network: 'any' })).verdict).toBe('holds');
  });

  test('sees the faults of the scenario that it starts from', async () => {
    const from = (fault) => ({ zxids: undefined, from: source(`network tcp; established 3; ${fault}`) });
    expect((await recoveryOf(from('break 1 2'))).verdict).toBe('holds');
    expect((await recoveryOf(from('hang 1 2'))).trace.stopped).toEqual([3]);
  });

  test('is incomplete under rules that the proof does not hold for', async () => {
    const silent = () => ({ replyWhileLooking: () => null });
    expect(await recoveryOf({ down: [1] }, silent)).toMatchObject({
      verdict: 'incomplete',
      note: expect.stringContaining('replies'),
    });
    const longer = () => ({ sendCapacity: () => 2 });
    expect((await recoveryOf({ down: [1] }, longer)).verdict).toBe('holds');
    const from = source('network tcp; start all; settle; break 1 2');
    const broken = await recoveryOf({ zxids: undefined, from, rules: '3.3.6' });
    expect(broken).toMatchObject({ verdict: 'incomplete', note: expect.stringContaining('send queues') });
  });
});

test('a violation of safety has real steps on tcp', async () => {
  const report = await checked({
    ...EQUAL,
    network: 'tcp',
    rules: '3.3.6',
    until: 'elected',
    outcomes: false,
  });
  const { verdict, trace } = resultFor(report, 'elected-by-quorum');
  expect(verdict).toBe('violated');
  expect(new Set(trace.steps.map(({ action }) => action))).toEqual(
    new Set(['start', 'connect', 'transmit', 'receive', 'poll']),
  );
});

test('what only the cover reaches is neither possible nor unreachable', async () => {
  // The connection can never be made, which the cover does not know.
  const from = source('network tcp; servers 2; block 2 -> 1; start all');
  const report = await check({ from, until: 'elected', workers: 1 });
  expect(verdictsOf(report)).toMatchObject({ 'all-agree': 'incomplete', 'elected-by-quorum': 'holds' });
  expect(report).toMatchObject({ complete: false, possibleLeaders: [], unconfirmed: { leaders: [2] } });
});

describe('the command', () => {
  const TCP = ['check', '--network', 'tcp', '--zxids', '0,0,0', '--down', '2'];

  test('writes a trace that replays within its connection faults, and no further', () => {
    const out = scratch();
    const { status, stdout } = flecheck([
      ...TCP,
      '--connection-faults',
      '1',
      '--fault-kinds',
      'Dead,break',
      '--out',
      out,
    ]);
    expect([status, stdout]).toEqual([1, expect.stringContaining('and 1 connection fault (break, dead)')]);
    const file = join(out, 'recovers.trace.json');
    expect(flecheck(['replay', file]).status).toBe(0);
    const trace = JSON.parse(readFileSync(file, 'utf8'));
    for (const [connectionFaults, why] of [
      [{ budget: 0, kinds: ['dead'] }, 'budget of 0 for connection faults'],
      [{ budget: 1, kinds: ['break'] }, 'no connection fault of the kind dead'],
    ]) {
      writeFileSync(file, JSON.stringify({ ...trace, config: { ...trace.config, connectionFaults } }));
      expect(flecheck(['replay', file])).toMatchObject({ status: 1, stdout: expect.stringContaining(why) });
    }
  });

  test('gives the same report on any number of threads', () => {
    const reportOn = (workers) =>
      flecheck([
        'check',
        '--network',
        'tcp',
        '--down',
        '1',
        '--crashes',
        '1',
        '--json',
        '--workers',
        workers,
      ]).stdout.replace(/"seconds": ?[\d.]+/, '');
    expect(reportOn('2')).toBe(reportOn('1'));
  });
});

test.each([
  [{ connectionFaults: 1 }, '--connection-faults needs --network tcp'],
  [{ wildcardAddresses: true, network: 'fifo' }, '--wildcard-addresses needs --network tcp'],
  [{ network: 'tcp', connectionFaults: -1 }, '--connection-faults takes one whole number from 0 to 100'],
  [{ network: 'tcp', faultKinds: ['dead'] }, '--fault-kinds needs --connection-faults'],
  [{ network: 'tcp', connectionFaults: 1, faultKinds: [] }, '--fault-kinds names no kind'],
  [
    { network: 'tcp', connectionFaults: 1, faultKinds: ['slow'] },
    'one of break, dead, one-way, no-bind, not "slow"',
  ],
  [{ network: 'tcp', nextServers: 4 }, 'a change of membership is checked on --network any'],
])('%j is refused', async (job, message) => {
  await expect(check(job)).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringContaining(message),
  });
});
