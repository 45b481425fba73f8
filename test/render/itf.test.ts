import { ofItf } from '@informalsystems/quint/dist/src/itf.js';
import { expect, test } from 'vitest';
import { traceToItf } from '../../src/features/show/itf.js';
import { bare, cyclic, eventful, play, twoLeading } from './stories.js';

/** A Quint expression as a plain value, with None as null. */
function plain({ kind, opcode, args, value }) {
  if (kind !== 'app') return value;
  const values = args.map(plain);
  if (opcode === 'variant') return values[0] === 'None' ? null : values[1];
  if (opcode === 'Map') return Object.fromEntries(values);
  if (opcode === 'Rec')
    return Object.fromEntries(values.flatMap((key, at) => (at % 2 ? [] : [[key, values[at + 1]]])));
  return values;
}

const decoded = (trace) => ofItf(JSON.parse(JSON.stringify(traceToItf(trace)))).map(plain);
const big = (value) => (value === null || value === undefined ? null : BigInt(value));
const vote = ({ from, state, leader, zxid, peerEpoch, round }) => ({
  ...{ from: big(from), state, leader: big(leader) },
  ...{ zxid: big(zxid), peerEpoch: big(peerEpoch), round: big(round) },
});
const tally = (votes = []) => Object.fromEntries(votes.map((entry) => [entry.from, vote(entry)]));

test("Quint's reader decodes the values that the trace holds", async () => {
  const trace = await eventful();
  const [start, ...states] = decoded(trace);
  expect(start).toMatchObject({ step: null, servers: { 4: { state: 'DOWN', leader: null } } });
  expect(states).toHaveLength(trace.steps.length);
  for (const [at, { action, server, peer, mode, message, servers }] of trace.steps.entries()) {
    expect(states[at].step).toEqual({
      ...{ action, server: big(server), peer: big(peer), mode: mode ?? null },
      message: message ? vote(message) : null,
    });
    for (const { id, disk, ...held } of servers) {
      expect(states[at].servers[id]).toEqual({
        ...{ state: held.state, round: big(held.round), leader: big(held.leader), zxid: big(held.zxid) },
        ...{ peerEpoch: big(held.peerEpoch), waiting: held.waiting ?? false, lastZxid: big(held.lastZxid) },
        ...{ recvset: tally(held.recvset), outOfElection: tally(held.outOfElection) },
        ...{ phase: held.phase ?? null, epoch: big(held.epoch) },
        disk: {
          ...{ zxid: big(disk.zxid), base: big(disk.base), writes: disk.writes.map(big) },
          ...{ currentEpoch: big(disk.currentEpoch), acceptedEpoch: big(disk.acceptedEpoch) },
        },
      });
    }
  }
});

test('every state has every variable, and no null or bare number', async () => {
  const { vars, states } = traceToItf(await eventful());
  for (const { '#meta': meta, ...state } of states) {
    expect(states[meta.index]['#meta']).toBe(meta);
    expect(Object.keys(state)).toEqual(vars);
    expect(JSON.stringify(state)).not.toMatch(/[:[,](null|-?\d)/);
  }
});

test('a zxid is signed, and keeps all 64 bits', async () => {
  const [{ servers }] = decoded(await play('servers 2; disk 1 zxid=-1; disk 2 zxid=0x7000000000000001'));
  expect([servers[1].disk.zxid, servers[2].disk.zxid]).toEqual([-1n, 0x7000000000000001n]);
});

test('a cycle ends in the servers of state `loop`', async () => {
  const trace = await cyclic();
  const states = decoded(trace);
  expect(states.at(-1).servers).toEqual(states[traceToItf(trace).loop].servers);
  expect(traceToItf(await twoLeading())).not.toHaveProperty('loop');
});

test('what a trace does not record is left out of every state', async () => {
  const states = decoded(bare(await twoLeading()));
  expect(states[0].servers[2]).toEqual({ state: 'DOWN', round: 0n, leader: null });
  expect(states[7].servers[2]).toEqual({ state: 'LEADING', round: 1n, leader: 2n });
});
