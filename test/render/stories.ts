// Traces for the tests of the renderers, all played on the real spec.
import fc from 'fast-check';
import { coldCluster, movesOf, takeMove } from '../../spec/cluster/cluster.js';
import { makeSetup } from '../../spec/cluster/setup.js';
import { TODAY } from '../../spec/releases/rule-set.js';
import { makeDisk } from '../../spec/server/disk.js';
import { serverIds } from '../../spec/server/ensemble.js';
import { recordTrace } from '../../src/ensemble/traces/record.js';
import { runScenario } from '../../src/features/scenario/run-scenario.js';

/** The commands are separated by line ends or `;`. */
export async function play(story, heading = {}) {
  const { trace } = await runScenario({ name: 'story', text: story.replaceAll(';', '\n') });
  return { ...trace, ...heading };
}

export const twoLeading = () =>
  play(
    `servers 3; until elected; start all
     deliver 2 -> 1; deliver 2 -> 2; deliver 1 -> 2 vote=2; finalize 2
     deliver 3 -> 1; deliver 3 -> 3; deliver 1 -> 3 vote=3; finalize 3`,
    { property: 'two-leading', kind: 'sometimes', claim: 'Two servers are LEADING at once', searchFrom: 3 },
  );

/** A repeat, a reordering, a loss, a timer, a crash, a lost disk, a give-up, a write and disk writes. */
export const eventful = () =>
  play(
    `servers 3; observers 4; start all
     deliver 3 -> 1; deliver 1 -> 2 vote=3; deliver 1 -> 2 vote=1; repeat 3 -> 1; timeout 3
     settle; write; settle; give-up 2; crash 1; wipe 2`,
  );

/** ZOOKEEPER-1419: each of two votes beats the other. */
export const cyclic = () =>
  play('servers 3; rules 3.4.3; down 3; disk 1 epoch=2; disk 2 3 epoch=1; start all; drop all; settle', {
    property: 'recovers',
    kind: 'eventually',
    calmFrom: 2,
  });

/** On tcp: a vote is lost with its connection, and repeated on the next. */
export const brokenConnection = () =>
  play(
    `network tcp; start 1 2; connect 2 -> 1; transmit 2 -> 1; break 1 2
     connect 1 -> 2; connect 2 -> 1; deliver 2 -> 1`,
  );

/** The leader becomes an observer by reconfig. Server 2 has yet to hear that this is committed. */
export const handOver = () =>
  play(
    `next-voters 1 2; next-observers 3; established 3
     reconfig; see-config 1 2; log 1 2; ack-write 1 2; activate 1`,
  );

/** Only the fields that every trace must have. */
export function bare({ format, version, property, config, steps }) {
  const { voters, observers, rules, network, disks } = config;
  return {
    ...{ format, version, property, config: { voters, observers, rules, network, disks } },
    steps: steps.map(({ action, server, message, servers }) => ({
      ...{ action, server, ...(message && { message }) },
      servers: servers.map(({ id, state, round, leader }) => ({ id, state, round, leader })),
    })),
  };
}

/** The same seed gives the same walk. Faults are rare, so that handshakes get to their end. */
export function randomWalk(seed, length, changes = {}) {
  const conditions = {
    ...{ ensemble: { voters: [1, 2, 3], observers: [4] }, network: 'any', until: 'established' },
    ...{ down: [], committed: 0n, ...changes },
  };
  const disks = serverIds(conditions.ensemble).map((id) => makeDisk(BigInt(id % 2)));
  const setup = makeSetup(conditions, TODAY);
  const transitions = [];
  let cluster = coldCluster(setup, disks);
  for (const dice of fc.sample(fc.noBias(fc.nat()), { seed, numRuns: length })) {
    const all = cluster.servers.flatMap((server) => movesOf(cluster, server, setup));
    const quiet = all.filter(({ fault, connectionFault }) => !fault && !connectionFault);
    const moves = dice % 29 === 0 || quiet.length === 0 ? all : quiet;
    transitions.push(takeMove(cluster, moves[dice % moves.length], setup));
    cluster = transitions.at(-1).after;
  }
  return recordTrace({ property: null }, { start: { conditions, disks }, ruleSet: TODAY, transitions });
}

/** Text that would be markup or a control code, were it not kept as text. */
export const HOSTILE =
  '</script><img src=x onerror=alert(1)>"\'&amp; \u001b[31m\u202e\n end; %%{init}%% style:#1; `$$x$$` <!--';

export async function hostile() {
  const trace = await twoLeading();
  return {
    ...trace,
    ...{ property: HOSTILE, claim: HOSTILE, diagnosis: HOSTILE },
    config: { ...trace.config, rules: HOSTILE, release: HOSTILE, changedRules: [HOSTILE] },
    steps: trace.steps.map((step) => ({
      ...step,
      reason: HOSTILE,
      servers: step.servers.map((server) => ({ ...server, phase: HOSTILE })),
    })),
  };
}
