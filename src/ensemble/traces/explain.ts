import { ACTIONS } from '../../../spec/cluster/action.js';
import { serverOf, type Transition } from '../../../spec/cluster/cluster.js';
import type { ElectionEvent } from '../../../spec/election/events.js';
import { lastZxidOf } from '../../../spec/server/disk.js';
import type { View } from '../../../spec/server/server.js';
import { epochOf } from '../../../spec/server/zxid.js';
import { idSet } from '../../text/wording.js';
import { zxidText } from '../wording/values.js';
import { explainConnection, explainDrops } from './explain-connections.js';
import { explainElection } from './explain-election.js';
import { explainMembership, explainSideEffects } from './explain-membership.js';
import { explainGrant, explainOracle } from './explain-oracle.js';
import { explainDataChange, explainReplication } from './explain-replication.js';
import { explainMisreading, explainUnread } from './explain-wire.js';

/** A step's own event as one sentence, with no full stop. Numbers on their own are server ids. */
export function explainTransition(transition: Transition, nextRules?: string): string {
  const parts = [
    explainMisreading,
    explainGrant,
    explainMemory,
    explainDataChange,
    explainSideEffects,
    explainDrops,
  ];
  return explainEvent(transition, nextRules) + parts.map((explain) => explain(transition)).join('');
}

function explainEvent(transition: Transition, nextRules?: string): string {
  const { action, server: actor, peer } = transition.action;
  const { event } = transition.step;
  const [server, leader] = ACTIONS[action].hasSender ? [peer, actor] : [actor, peer ?? actor];
  const { disk } = transition.step.server.view;
  switch (event.kind) {
    case 'epoch-reported': {
      const accepted = serverOf(transition.before, actor)?.view.disk.acceptedEpoch;
      const report =
        peer === undefined
          ? `${server} counts its own acceptedEpoch ${accepted}`
          : `${server} reports acceptedEpoch ${accepted} to ${peer}`;
      if (event.result === 'waiting') return `${report}; ${leader} waits for more reports`;
      if (event.reaction === 'raise-epoch')
        return `${report}, which raises its own epoch to ${event.epoch} and goes on`;
      if (event.reaction === 'step-down') return `${report}, which will step down`;
      if (event.reaction) return `${report}, which accepts that epoch too and will step down`;
      if (event.result === 'late') return `${report}, which has already fixed epoch ${event.epoch}`;
      return `${report}; that is a quorum, so ${leader} fixes epoch ${event.epoch}`;
    }
    case 'epoch-answered':
      if (event.result === 'accepted') return `${server} accepts epoch ${event.epoch} from ${leader}`;
      if (event.result === 'repeated')
        return `${server} has accepted epoch ${event.epoch} before, so it will answer ${leader} with -1`;
      return `${server} refuses epoch ${event.epoch} from ${leader}: ${whyRefused(event.epoch, transition.step.server.view)}`;
    case 'epoch-acked':
      return {
        counted: `${server} acks the epoch; ${leader} waits for more acks`,
        quorum: `${server} acks the epoch; ${leader} has a quorum of acks and can sync`,
        'not-counted': `${server} acks the epoch, but ${leader} does not count it`,
        ahead: `${leader} drops ${server}, which is ahead of it with currentEpoch ${disk.currentEpoch} and zxid ${zxidText(transition.step.server.view.lastZxid)}`,
        late: `${server} acks the epoch, for which ${leader} already has a quorum`,
      }[event.result];
    case 'synced': {
      const sync = `${server} syncs with ${leader} by ${event.mode.toUpperCase()} to zxid ${zxidText(event.zxid)}`;
      return event.stored ? `${sync}, and writes that to disk` : sync;
    }
    case 'history-stored':
      return `${server} writes ${leader}'s history to disk, up to zxid ${zxidText(event.zxid)}`;
    case 'epoch-stored':
      return disk.currentEpoch === event.epoch
        ? `${server} writes currentEpoch ${event.epoch} to disk`
        : `${server} enters epoch ${event.epoch}, which its rules do not write to disk`;
    case 'new-leader-acked':
      return event.late
        ? `${server} acks NEWLEADER to ${leader}, which is already established`
        : `${server} acks NEWLEADER; ${leader} waits for more acks`;
    case 'established': {
      const cause =
        peer === undefined ? `${server} counts its own NEWLEADER ack` : `${server} acks NEWLEADER`;
      return `${cause}; ${leader} is established in epoch ${event.epoch} by ${idSet(event.quorum)}`;
    }
    case 'up-to-date':
      return `${server} gets UPTODATE from ${leader} in epoch ${event.epoch}`;
    case 'proposed':
      return `${server} proposes a client's write as zxid ${zxidText(event.zxid)}`;
    case 'rolled-over':
      return `${server} has run out of zxids in this epoch, so it steps down and looks again`;
    case 'logged':
      return `${server} logs zxid ${zxidText(event.zxid)} to disk`;
    case 'write-acked':
      return `${server} acks zxid ${zxidText(event.zxid)}; ${leader} cannot commit it yet`;
    case 'committed':
      return `${server} acks zxid ${zxidText(event.zxid)}; ${leader} commits it with ${idSet(event.quorum)}`;
    case 'boot-refused':
      return `${server} refuses to start from its disk: zxid ${zxidText(disk.zxid)}, currentEpoch ${disk.currentEpoch}, acceptedEpoch ${disk.acceptedEpoch}`;
    case 'crashed':
      return `${server} crashes, and keeps its disk`;
    case 'wiped':
      return `${server} loses its disk`;
    case 'gave-up': {
      const isLeader = serverOf(transition.before, actor)?.view.state === 'LEADING';
      return `${server} ${event.free ? `notices that its ${isLeader ? 'quorum' : 'leader'} is gone` : 'gives up'}, and looks again in round ${event.round}`;
    }
    case 'resumed':
      return event.leader === server
        ? `${server} is the established leader of epoch ${event.epoch}, from before the run`
        : `${server} is behind ${event.leader} in epoch ${event.epoch}, from before the run`;
    case 'config-adopted':
    case 'config-proposed':
    case 'config-seen':
    case 'config-activated':
    case 'handed-over':
    case 'turned-away':
    case 'restarted':
      return explainMembership(event, transition, nextRules);
    case 'dialled':
    case 'transmitted':
    case 'queued':
    case 'put-back':
    case 'reconnecting':
    case 'connection-fault':
      return explainConnection(event, transition);
    case 'unread':
      return explainUnread(event, transition);
    case 'sync-begun':
    case 'sync-refused':
    case 'packet-read':
    case 'new-leader-ack-sent':
    case 'ack-misread':
    case 'applied':
    case 'failed':
      return explainReplication(event, transition);
    case 'granted':
    case 'revoked':
    case 'follower-added':
    case 'follower-dropped':
    case 'ticked':
      return explainOracle(event, transition);
    default:
      return explainElection(event satisfies ElectionEvent, transition);
  }
}

/** Where a server's disk is ahead of its memory, or catches up with it, what the step makes of the difference. */
function explainMemory({ step, before }: Transition): string {
  const { view } = step.server;
  const [inMemory, onDisk] = [view.lastZxid, view.disk.zxid].map((zxid) => zxidText(zxid));
  const isBehindDisk = view.lastZxid < view.disk.zxid;
  const earlier = serverOf(before, view.id)?.view;
  switch (step.event.kind) {
    case 'decided':
    case 'handed-over':
    case 'config-activated':
      return earlier?.disk.zxid === view.disk.zxid ? '' : `; it takes a snapshot at zxid ${onDisk}`;
    case 'established': {
      const applied = serverOf(before, (step.peer ?? step.server).view.id)?.view.applied;
      return applied
        ? `, with the history in its memory, which ends at zxid ${zxidText(lastZxidOf(applied))}`
        : '';
    }
    case 'synced':
    case 'history-stored':
      if (view.applied) return `; its memory stays at zxid ${inMemory} until UPTODATE`;
      return isBehindDisk && view.lastZxid !== earlier?.lastZxid
        ? `; its log keeps ${onDisk}, the first entry above that zxid`
        : '';
    case 'gave-up': {
      const claim = `so it now claims zxid ${inMemory} with epoch ${view.disk.currentEpoch}`;
      if (view.applied) return `; it never applied the DIFF to ${onDisk} in its log, ${claim}`;
      return isBehindDisk ? `; a TRUNC put its zxid below the ${onDisk} in its log, ${claim}` : '';
    }
    case 'up-to-date':
      return earlier?.applied ? `, and applies its log up to zxid ${onDisk}` : '';
    default:
      return '';
  }
}

/** Release 3.3 keeps no acceptedEpoch, and goes by its last zxid. */
function whyRefused(offered: number, { disk, lastZxid }: View): string {
  if (disk.acceptedEpoch > offered) return `its acceptedEpoch is ${disk.acceptedEpoch}`;
  return epochOf(lastZxid) > offered ? `its last zxid is ${zxidText(lastZxid)}` : 'its rules say so';
}
