import { serverOf, type Transition } from '../../../spec/cluster/cluster.js';
import type { MembershipEvent } from '../../../spec/membership/events.js';
import { type Configuration, versionOf } from '../../../spec/server/configuration.js';
import { isLeader } from '../../../spec/server/roles.js';
import type { View } from '../../../spec/server/server.js';
import { idSet } from '../../text/wording.js';
import { zxidText } from '../wording/values.js';

/** `nextRules` names what an upgrade restarts a server into. */
export function explainMembership(
  event: MembershipEvent,
  { action, step, before }: Transition,
  nextRules?: string,
): string {
  const { server, peer, message } = action;
  const { disk, state } = step.server.view;
  switch (event.kind) {
    case 'config-adopted': {
      const then =
        state === 'LOOKING' ? 'begins its election again' : `shuts its election down, still ${state}`;
      return `${server} takes ${configText(disk.config)} from ${message?.from}, and ${then}`;
    }
    case 'config-proposed':
      return `${server} proposes ${configText(disk.pending)}, which needs a quorum of both ensembles`;
    case 'config-seen':
      return `${server} hears from ${peer} that ${configText(disk.pending)} is proposed`;
    case 'config-activated': {
      const activates = `${server} activates ${configText(disk.config)} on ${peer}'s word`;
      if (event.turnsTo === null) return activates;
      const role = event.turnsTo === server ? 'leads' : `turns to ${event.turnsTo} as ${state}`;
      return `${activates}, and ${role} with no election`;
    }
    case 'handed-over':
      return `${server} stops leading, and turns to ${event.leader} as ${state}`;
    case 'turned-away':
      return event.why === 'config-ahead'
        ? `${peer} turns ${server} away, whose configuration is newer than its own`
        : `${server} cannot connect to ${peer}, which is not in its configuration`;
    case 'restarted': {
      const verb = serverOf(before, server)?.view.state === 'DOWN' ? 'starts' : 'restarts';
      const change = nextRules === undefined ? `with ${configText(disk.config)}` : `on ${nextRules}`;
      return event.running
        ? `The operator ${verb} ${server} ${change}`
        : `The operator stops ${server}, which cannot start ${change}`;
    }
  }
}

/** What a step of the election or the handshake did to a configuration on its way. Empty if nothing. */
export function explainSideEffects({ step, before }: Transition): string {
  if (step.event.kind.startsWith('config-')) return '';
  const views = step.peer ? [step.server.view, step.peer.view] : [step.server.view];
  return views.map((view) => changeText(serverOf(before, view.id)?.view ?? view, view)).join('');
}

function changeText(before: View, after: View): string {
  const { id, disk, session } = after;
  if (versionOf(disk.config) > versionOf(before.disk.config)) {
    const successor = isLeader(after) ? after.session.successor : undefined;
    const names = successor === undefined ? '' : `, and names ${successor} to lead`;
    const leaves = session?.phase === 'orphaned' ? ', which ends its session' : '';
    return `; ${id} activates ${configText(disk.config)}${names}${leaves}`;
  }
  const isNews = disk.pending && disk.pending.version !== before.disk.pending?.version;
  return isNews ? `; ${configText(disk.pending)} is pending at ${id}` : '';
}

function configText(config: Configuration | undefined): string {
  if (!config) return 'its configuration';
  const { voters, observers } = config.ensemble;
  const members = `voters ${idSet(voters)}${observers.length > 0 ? ` and observers ${idSet(observers)}` : ''}`;
  return config.version === 0n
    ? `a file of ${members}`
    : `configuration ${zxidText(config.version)} (${members})`;
}
