// Most states recover, so comparing verdicts says little of the proof. This tests its steps on real runs.

import fc from 'fast-check';
import { expect, it } from 'vitest';
import { settle } from '../../../spec/calm/settle.js';
import { begin } from '../../../spec/cluster/start.js';
import { Walk } from '../../../spec/cluster/walk.js';
import { linkOf } from '../../../spec/connections/state.js';
import { isRunning } from '../../../spec/server/server.js';
import { stopsOf } from '../../../src/ensemble/tcp/calm-verdicts.js';
import { NetworkStates } from '../../../src/ensemble/tcp/network-states.js';
import {
  isChangedByMail,
  isHandshaking,
  leadsWithoutPort,
  missesOwnVote,
  resentMail,
  willDial,
} from '../../../src/ensemble/tcp/quiescence.js';
import { planWith } from '../../features/check/checking.js';
import { MIXES, mixed, RELEASES, SHAPES } from '../../features/check/random-cases.js';
import { seeded } from '../../support/seeded.js';
import { tcpJobs, walk, walkDice } from './walks.js';

/** Where the calm schedule first gives up, or is stuck. */
function quiescentAfter(cluster, setup) {
  const { end, transitions, cluster: last } = settle(cluster, setup);
  const giveUp = transitions.findIndex(({ action }) => action.action === 'give-up');
  if (giveUp >= 0) return { ...transitions[giveUp].before, calm: transitions.slice(0, giveUp) };
  return end === 'stuck' ? { ...last, calm: transitions } : null;
}

/** All of the connections that the rest of a calm run can read, but what the messages say. */
function outline(connections, survivors) {
  const linkText = (from, to) => {
    const { socket, blocked, queue, last } = linkOf(connections, from, to);
    const isClosed = [socket, linkOf(connections, to, from).socket].includes('none');
    return survivors.includes(to) && isClosed ? [socket, blocked, queue?.length, last !== null] : socket;
  };
  return JSON.stringify(
    connections
      .filter(({ id }) => survivors.includes(id))
      .map(({ id, cannotBind }) => [cannotBind, connections.map((peer) => linkText(id, peer.id))]),
  );
}

const UNIFORM = tcpJobs({
  shapes: [...SHAPES[2], ...SHAPES[3]],
  faults: [1, 2].flatMap((connectionFaults) => [
    { connectionFaults },
    { connectionFaults, crashes: 2, giveUps: 2 },
  ]),
  // These two have no strict vote order, or longer queues.
  releases: RELEASES.filter((release) => !['3.3.6', '3.4.0'].includes(release)),
});
const { ordersDiffer: _orders, lacksEpochs: _epochs, ...FIT_MIXES } = MIXES;

it.each([
  ['one release', UNIFORM],
  ['a mix', mixed(UNIFORM, Object.values(FIT_MIXES))],
])(
  'in %s, every quiescent state of a real run passes the tests for one, and has one of the network states',
  async (_, job) => {
    const met = new Set();
    const property = fc.asyncProperty(job, walkDice(3, 120), async (drawn, walks) => {
      const plan = await planWith(drawn);
      const bounds = { ...plan.connectionFaults, restarts: plan.budgets.crashes > 0 };
      const { setup, cluster } = begin(plan.first, plan.ruleSet);
      const networks = new NetworkStates(cluster, setup, bounds);
      const outlines = new Map();
      for (const throws of walks) {
        const { transitions } = walk(plan, throws);
        for (const { after } of transitions.filter((_, at) => at % 30 === 29)) {
          for (const stopped of stopsOf(after, setup)) {
            const stopping = new Walk(after, setup);
            expect(stopping.takeAll(stopped.map((server) => ({ action: 'crash', server })))).toBe(true);
            const quiescent = quiescentAfter(stopping.cluster, setup);
            if (!quiescent) continue;
            const { connections } = quiescent;
            const running = quiescent.servers.filter(({ view }) => isRunning(view));
            const views = running.map(({ view }) => view);
            const ids = views.map(({ id }) => id);
            const looking = running.filter(({ view }) => view.state === 'LOOKING');
            expect({
              isHandshaking: isHandshaking(views, connections, setup),
              leadsWithoutPort: leadsWithoutPort(views, connections),
              willDial: willDial(views, connections, setup),
              isChangedByMail: looking.some((server) =>
                isChangedByMail(
                  server,
                  resentMail(server.view, views, connections, setup),
                  setup.contextOf(server.view),
                ),
              ),
            }).toEqual({
              isHandshaking: false,
              leadsWithoutPort: false,
              willDial: false,
              isChangedByMail: false,
            });
            const steps = [
              ...transitions.slice(0, transitions.findIndex((step) => step.after === after) + 1),
              ...quiescent.calm,
            ];
            for (const server of looking) {
              const heard = steps.flatMap(({ action }) =>
                action.action === 'poll' && action.server === server.view.id ? action.message : [],
              );
              expect(missesOwnVote(server, heard, setup.contextOf(server.view))).toBe(false);
            }
            if (!outlines.has(`${ids}`))
              outlines.set(
                `${ids}`,
                [0, 1, 2]
                  .slice(0, networks.mostFaults + 1)
                  .flatMap((faults) => networks.of(ids, faults))
                  .map((network) => outline(network.connections, ids)),
              );
            expect(outlines.get(`${ids}`)).toContain(outline(connections, ids));
            met.add(outline(connections, ids));
          }
        }
      }
    });
    await fc.assert(property, seeded(20));
    expect(met.size).toBeGreaterThan(30);
  },
);
