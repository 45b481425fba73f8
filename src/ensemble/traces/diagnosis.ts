import { isKnown2354, survivorIgnoringGrant } from '../../../spec/bugs/known.js';
import { leftWithoutGrant, missedForQuorum } from '../../../spec/calm/restarts.js';
import type { CalmRun } from '../../../spec/calm/settle.js';
import { serves } from '../../../spec/cluster/calm.js';
import type { Setup } from '../../../spec/cluster/setup.js';
import { failsToLead } from '../../../spec/connections/faults.js';
import { type Connections, linkOf } from '../../../spec/connections/state.js';
import type { World } from '../../../spec/properties/property.js';
import { disagreementOf, isServing } from '../../../spec/properties/replication.js';
import type { ServerId } from '../../../spec/server/ensemble.js';
import { isEstablished } from '../../../spec/server/roles.js';
import { isRunning, type View } from '../../../spec/server/server.js';
import { epochOf, NO_DATA } from '../../../spec/server/zxid.js';
import { listOf } from '../../text/wording.js';
import { zxidText } from '../wording/values.js';
import { blameWire } from './blame-wire.js';
import { blameGrant } from './explain-oracle.js';

/** One sentence on who a failed calm run leaves out, and why. */
export function diagnose(run: CalmRun, setup: Setup): string {
  const all = run.cluster.servers.map(({ view }) => view);
  const missed = missedForQuorum(all, setup);
  if (missed.length > 0) return `No quorum can ever run: ${missed.map(refusalOf).join('; ')}.`;
  const survivor = leftWithoutGrant(all, setup);
  if (survivor) return `No service: ${survivor.id} is the only voter left, and the oracle does not grant it.`;
  const granted = survivorIgnoringGrant(all, setup);
  if (granted)
    return `No service: ${granted.id} is granted and never asks its oracle, because it stopped leading with needOracle false.`;
  const views = all.filter(isRunning);
  const leader = views.find(isEstablished);
  const out = views.filter((view) => !leader || (view !== leader && !serves(view, leader)));
  const who = listOf((out.length > 0 ? out : views).map(({ id }) => id));
  const what = leader
    ? `${who} can never join leader ${leader.id} of epoch ${leader.session.epoch}`
    : `No leader is ever established among ${who}`;
  const cause = blameConnections(run) ?? blameGrant(leader, out, setup) ?? causeOf(run, out);
  const causes = [...blameWire(run.cluster, out, setup), cause];
  return `${what}: ${causes.join('; ')}.`;
}

/** A clause on why a server does not start from its disk. */
export function refusalOf({ id, disk }: View): string {
  const { zxid, currentEpoch, acceptedEpoch } = disk;
  const refuses = `${id} refuses to boot, because`;
  if (epochOf(zxid) > currentEpoch) {
    const known = isKnown2354(disk)
      ? ', as after a crash between the disk writes of a sync (ZOOKEEPER-2354)'
      : '';
    return `${refuses} its last zxid ${zxidText(zxid)} is from after its currentEpoch ${currentEpoch}${known}`;
  }
  return acceptedEpoch < currentEpoch
    ? `${refuses} its acceptedEpoch ${acceptedEpoch} is below its currentEpoch ${currentEpoch}`
    : `${refuses} its rules turn down a disk with zxid ${zxidText(zxid)}, currentEpoch ${currentEpoch} and acceptedEpoch ${acceptedEpoch}`;
}

/** One sentence on a serving server whose memory is not what was committed, if there is one. */
export function diagnoseDisagreement(world: World): string | undefined {
  for (const view of world.servers.filter(isServing)) {
    const disagreement = disagreementOf(view, world);
    if (!disagreement) continue;
    const [zxid, at] = [disagreement.zxid, view.lastZxid].map(zxidText);
    const serves = `${view.id} serves at zxid ${at}`;
    if (disagreement.is === 'extra')
      return `${serves} with ${zxid} in memory, which ${disagreement.zxid > view.lastZxid ? 'is above that zxid' : 'was never committed'}.`;
    // For the history from before the run, only the end of what is due is known.
    const hasIt = view.memory?.writes.some((write) => write.zxid === disagreement.zxid);
    return `${serves} without ${hasIt ? `a committed write below ${zxid}` : `the committed write ${zxid}`} in memory.`;
  }
  return undefined;
}

function causeOf({ end, transitions, loop }: CalmRun, out: readonly View[]): string {
  const timers = new Set(transitions.slice(loop).map(({ action }) => action.action));
  // Under every schedule, resends that change nothing are a cycle.
  if (end === 'stuck' || (timers.has('timeout') && !timers.has('give-up'))) {
    const empty = out
      .filter(({ state, lastZxid }) => state === 'LOOKING' && lastZxid === NO_DATA)
      .map(({ id }) => id);
    if (empty.length > 0)
      return `with zxid -1, ${listOf(empty)} may not vote, and the rest reach no decision`;
    const looking = listOf(out.filter(({ state }) => state === 'LOOKING').map(({ id }) => id));
    return looking
      ? `resends change nothing, and no tally at ${looking} ever wins`
      : 'no timer can change anything';
  }
  const cycle = transitions.slice(loop);
  for (const { action, step } of cycle) {
    const { event, server } = step;
    if (event.kind === 'epoch-answered' && event.result === 'refused') {
      const { disk, lastZxid } = server.view;
      const why =
        disk.acceptedEpoch > event.epoch
          ? `it has accepted epoch ${disk.acceptedEpoch}`
          : `its last zxid is ${zxidText(lastZxid)}`;
      return `${action.server} refuses epoch ${event.epoch} over and over, because ${why}`;
    }
    if (event.kind === 'epoch-acked' && event.result === 'ahead')
      return `${action.peer} is elected over and over, and drops ${action.server}, which is ahead of it`;
  }
  const quitters = new Set(
    cycle.filter(({ action }) => action.action === 'give-up').map(({ action }) => action.server),
  );
  return quitters.size === 0
    ? 'the votes chase each other for ever'
    : `each election ends in a handshake that fails, and a give-up by ${listOf([...quitters].sort((a, b) => a - b))}`;
}

/** What is wrong with the ports or connections of a failed calm run, as a clause, if anything is. */
function blameConnections({ cluster, transitions, loop }: CalmRun): string | undefined {
  const { connections, servers } = cluster;
  if (!connections) return undefined;
  const cycle = transitions.slice(loop ?? transitions.length);
  const portless = cycle.find(({ step }) => failsToLead(connections, step.server.view))?.step.server.view;
  if (portless) return `${portless.id} is elected over and over, and its quorum port will not bind`;
  const running = servers.map(({ view }) => view).filter(isRunning);
  const faults = running.flatMap((low, at) =>
    running
      .slice(at + 1)
      .filter((high) => low.state === 'LOOKING' || high.state === 'LOOKING')
      .flatMap((high) => faultBetween(low.id, high.id, connections) ?? []),
  );
  return faults.join('; ') || undefined;
}

function faultBetween(low: ServerId, high: ServerId, connections: Connections): string | undefined {
  const [up, down] = [linkOf(connections, low, high), linkOf(connections, high, low)];
  if (down.socket === 'open') return undefined;
  if (down.socket === 'looped')
    return `${high} calls back the wildcard address of ${low}, and reaches itself`;
  if (up.socket === 'dead' && down.socket === 'dead')
    return `the connection between ${low} and ${high} is dead and looks open, so neither dials`;
  if (down.blocked) return `${high} cannot dial ${low}, and keeps no connection that a lower id opens`;
  return up.blocked ? `${low} cannot dial ${high}, so nothing prompts a call back` : undefined;
}
