import fc from 'fast-check';
import { expect, test } from 'vitest';
import { quorumTable } from '../../../src/features/config/quorum-table.js';
import { findProblems } from '../../../src/features/status/problems.js';
import { restartsOf } from '../../../src/features/status/restarts.js';
import { statusText } from '../../../src/features/status/status-text.js';
import { ensembles, naiveIsQuorum, powerSet } from '../../support/naive-quorum.js';
import { codesOf, judge, mntr, NOT_SERVING, serverLines, srvr } from './answers.js';

const [FOLLOWER, LEADER] = [srvr('follower'), srvr('leader')];
const THREE = { zk1: FOLLOWER, zk2: FOLLOWER, zk3: LEADER };
const config = serverLines(3);
const lastLine = (report) => statusText(report).split('\n').at(-1);

test('in a whole ensemble any server can be restarted, and the highest id would take over', async () => {
  const report = await judge({ 'zk1.txt': LEADER, 'zk2.txt': FOLLOWER, 'zk3.txt': FOLLOWER }, { config });
  expect(report).toMatchObject({ healthy: true, leaders: ['zk1.txt'], successors: ['zk3.txt'] });
  expect(lastLine(report)).toBe(
    'Can be restarted now: any one of zk2.txt, zk3.txt and zk1.txt (the leader, which costs an election).',
  );
});

test('three answers may be what is left of five, so alone they promise nothing', async () => {
  const guessed = await judge(THREE);
  expect(guessed).toMatchObject({ restartable: [], restartableIf: { servers: ['zk1', 'zk2', 'zk3'] } });
  expect(lastLine(guessed)).toMatch(/^Can be restarted now: none for certain\. If there are only 3 voters/);
  for (const report of [
    await judge(THREE, { config: serverLines(5) }),
    await judge({ ...THREE, zk3: mntr('leader', { quorum_size: 5 }) }),
  ]) {
    expect([codesOf(report), report.successors]).toEqual([['unseen'], []]);
    expect(lastLine(report)).toBe('Can be restarted now: none.');
  }
});

test.each([
  ['an idle leader', ['0x100000007', '0x100000007', '0x200000000'], [], [0, 0]],
  ['several idle leaders', ['0x100000007', '0x200000000', '0x400000000'], [], [0, 0]],
  ['a few writes in flight', ['0x200000001', '0x200000009', '0x200000005'], [], [4, 0]],
  ['many writes', ['0x200000001', '0x200000100', '0x200000100'], ['lag'], [255, 0]],
  ['an epoch with writes', ['0x100000007', '0x200000001', '0x200000001'], ['lag'], [1, 0]],
  ['another follower of an idle leader', ['0x100000001', '0x100000100', '0x200000000'], ['lag'], [255, 0]],
])('a follower behind %s', async (_, zxids, codes, behind) => {
  const [zk1, zk2, zk3] = zxids.map((zxid, at) => srvr(at === 2 ? 'leader' : 'follower', zxid));
  const report = await judge({ zk1, zk2, zk3 }, { config });
  expect(codesOf(report)).toEqual(codes);
  expect(report.servers.slice(0, 2).map((server) => server.behind)).toEqual(behind);
  expect(report.restartable).toEqual(codes.length > 0 ? ['zk1'] : ['zk1', 'zk2', 'zk3']);
});

test('the later zxid wins over the higher id, and unknown ids leave a tie open', async () => {
  expect((await judge({ ...THREE, zk2: srvr('follower', '0x2000003ff') }, { config })).successors).toEqual([
    'zk1',
  ]);
  expect((await judge(THREE, { servers: 3 })).successors).toEqual(['zk1', 'zk2']);
});

test.each([
  ['two-leaders', { zk1: srvr('leader', '0x100000002', 5) }],
  ['no-leader', { zk3: FOLLOWER }],
  ['standalone', { zk1: srvr('standalone') }],
  ['stale-leader', { zk1: srvr('follower', '0x300000001') }],
  ['diverged', { zk1: srvr('follower', '0x200000400', 49) }],
  ['diverged', { zk1: srvr('follower', '0x200000400', 9), zk3: srvr('leader', '0x300000000') }],
  ['duplicate-id', { zk1: `${FOLLOWER}clientPort=2181\nserverId=2\n` }],
  ['membership', { more: FOLLOWER }],
  ['membership', { zk1: srvr('observer') }],
  ['membership', { zk1: mntr('follower', { quorum_size: 5 }) }],
  ['membership', { zk1: `${FOLLOWER}clientPort=2181\n${serverLines(3).replace('server.3', 'server.4')}` }],
  ['not-synced', { zk3: mntr('leader', { synced_followers: 1 }) }],
  ['not-synced', { zk3: mntr('leader', { synced_followers: 2, synced_non_voting_followers: 1 }) }],
  [
    'wildcard-address',
    { zk1: `${srvr('follower', undefined, 50, '3.5.7')}${config.replace('zk1.example.com', '0.0.0.0')}` },
  ],
])('%s forbids every restart: %#', async (code, changed) => {
  const report = await judge({ ...THREE, ...changed }, { config });
  expect(codesOf(report)).toContain(code);
  expect(report).toMatchObject({ healthy: false, restartable: [], successors: null });
});

test('an observer is no part of the quorum, and can be restarted while a voter is out', async () => {
  const answers = { ...THREE, zk1: NOT_SERVING, zk4: srvr('observer') };
  const report = await judge(answers, { config: `${config}server.4=zk4:2888:3888:observer\n` });
  expect(report.restartable).toEqual(['zk1', 'zk4']);
});

test('a voter that outweighs the others cannot be restarted, nor can one that may be it', async () => {
  const weighted = `${config}group.1=1:2:3\nweight.1=1\nweight.2=1\nweight.3=3\n`;
  expect((await judge(THREE, { config: weighted })).restartable).toEqual(['zk1', 'zk2']);
  const unnamed = { a: FOLLOWER, b: FOLLOWER, c: LEADER };
  expect((await judge(unnamed, { config: weighted })).restartable).toEqual([]);
  expect((await judge(unnamed, { config: weighted, myIds: [1, 2, 3] })).restartable).toEqual(['a', 'b']);
});

test('a lone standalone server is healthy, a lone leader is not known to be, and neither can be restarted', async () => {
  expect(await judge({ a: srvr('standalone') })).toMatchObject({ healthy: true, restartable: [] });
  expect(await judge({ a: LEADER })).toMatchObject({ healthy: false, restartable: [] });
});

test('whatever is hidden, a restart that is allowed leaves a real quorum', () => {
  const fate = fc.record({
    mode: fc.constantFrom(
      'follower',
      'follower',
      'follower',
      'follower',
      'follower',
      'not-serving',
      'silent',
    ),
    isAsked: fc.constantFrom(true, true, true, true, false),
    hasId: fc.boolean(),
  });
  let allowed = 0;
  const property = fc.property(
    ensembles,
    fc.array(fate, { minLength: 7, maxLength: 7 }),
    (ensemble, fates) => {
      const real = ensemble.voters.map((id, at) => ({
        ...fates[at],
        id,
        ...(at === 0 && { mode: 'leader' }),
      }));
      const seen = real.flatMap(({ id, mode, isAsked, hasId }) =>
        isAsked ? { name: `${id}`, mode, ...(hasId && { id }) } : [],
      );
      const voters = { count: real.length, from: 'config', table: quorumTable(ensemble) };
      for (const name of restartsOf(seen, voters, findProblems(seen, voters, 0)).restartable) {
        const left = real.filter(({ id, mode }) => `${id}` !== name && ['leader', 'follower'].includes(mode));
        expect(powerSet(left.map(({ id }) => id)).some((ids) => naiveIsQuorum(ensemble, ids))).toBe(true);
        allowed++;
      }
    },
  );
  fc.assert(property, { numRuns: 500, seed: 19 });
  expect(allowed).toBeGreaterThan(100);
});
