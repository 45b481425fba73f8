// The player's own decisions, with stand-ins for the servers.
import { expect, test, vi } from 'vitest';
import { coldCluster } from '../../../spec/cluster/cluster.js';
import { Walk } from '../../../spec/cluster/walk.js';
import { releaseRuleSet } from '../../../spec/releases/releases.js';
import { isEstablished } from '../../../spec/server/roles.js';
import { parseZxid } from '../../../src/ensemble/job/parse-zxid.js';
import { upgradeTrials } from '../../../src/features/live/conform/runs.js';
import { isUpgraded } from '../../../src/features/live/conform/upgrades.js';
import { packetsOf, packetText } from '../../../src/features/live/play/expected-packets.js';
import { Player } from '../../../src/features/live/play/player.js';
import { FINER_DRIVES } from '../../../src/features/live/play/replication-steps.js';
import { read, rejoin, serving } from '../../spec/replication/openings.js';
import { story } from '../../support/story.js';

const until = async (_server, _does, found) => found();

test('a learner is not compared between its snapshot and its log', async () => {
  const { setup, transitions } = story(
    `${serving('3.8.6')}; write; settle; wipe 1; start 1; write; ${rejoin(1)}; sync 1 snap;
     ${read(1, 3)}; store-history 1`,
  );
  const last = transitions.slice(-3);
  const link = { pass: () => {}, waiting: { leader: [] } };
  const controls = {
    real: { freshPackets: [] },
    expected: [],
    linkOf: () => link,
    processOf: () => {},
    until: async () => {},
  };
  const player = new Player(controls, new Walk(last[0].before, setup), []);
  const comparedAfter = [];
  player.compare = async () => comparedAfter.push(player.agreed);
  for (const { action } of last) await player.take(action);
  expect(last[1].step.event).toMatchObject({ type: 'NEWLEADER' });
  expect([player.agreed, comparedAfter]).toEqual([3, [0, 2]]);
});

test('no packet is expected for a member that is not connected', () => {
  const { transitions, view } = story(
    'until replicated; disk all zxid=1.1; established 3 followers=2; write',
  );
  expect(view(3).session.broadcast.handlers.map(({ id }) => id)).toEqual([1, 2]);
  expect(packetsOf(transitions.at(-1), []).map(packetText)).toEqual(['PROPOSAL 1.2 to 2']);
});

test('the ACK of a learner that has thrown is passed from the link that it has not yet left', async () => {
  const { transitions, view } = story(
    `${serving('3.8.0')}; give-up 1; write; write; log 3; ack-write 3; read-packet 2; log 2; ${rejoin(1)}; sync 1;
     read-ack 2 -> 3; ${read(1, 4)}; store-epoch 1; ack-new-leader 1; log 1; log 1; read-packet 1; read-old-ack 1 -> 3`,
  );
  expect(transitions.at(-2).step.event.kind).toBe('failed');
  expect(view(1).state).toBe('FOLLOWING');
  const learner = ['1.0', '1.2', '1.3'].map((zxid) => ({ type: 'ACK', zxid: parseZxid(zxid) }));
  const link = { learner: 1, leader: 3, waiting: { learner }, pass: vi.fn() };
  const real = { oldLinks: [], links: new Map([[1, link]]) };
  await FINER_DRIVES['read-old-ack']({ real, until }, transitions.at(-1));
  expect(link.pass.mock.calls).toEqual([['learner', 3]]);
});

test("each of conform's first upgrades begins behind another leader, and restarts every server", async () => {
  const [old, next] = ['3.4.14', '3.8.0'].map((release) => ({ ruleSet: releaseRuleSet(release) }));
  const leaders = [];
  for (const [, { setup, disks, play }] of upgradeTrials({ servers: [old, old, old], next }, 1)) {
    const walk = new Walk(coldCluster(setup, disks), setup);
    await play({ walk, take: async (action) => (walk.take(action) ? walk.transitions.at(-1) : null) }, 0);
    const restarts = walk.transitions.filter(({ action }) => action.action === 'restart');
    expect([restarts.length, isUpgraded(walk)]).toEqual([3, true]);
    leaders.push(restarts[0].before.servers.find(({ view }) => isEstablished(view)).view.id);
  }
  expect(leaders).toEqual([1, 2, 3]);
});
