import type { Action } from '../../../spec/cluster/action.js';
import { type Cluster, serverOf, type Transition } from '../../../spec/cluster/cluster.js';
import { givesUpAtTick } from '../../../spec/cluster/lifecycle.js';
import type { Setup } from '../../../spec/cluster/setup.js';
import type { OracleEvent } from '../../../spec/oracle/events.js';
import { flips, grantsInTheWay } from '../../../spec/oracle/policy.js';
import { heedsOracle, isGranted, needsOracle, overridesQuorum } from '../../../spec/oracle/verifier.js';
import { isLeader } from '../../../spec/server/roles.js';
import { isRunning, type View } from '../../../spec/server/server.js';
import { listOf } from '../../text/wording.js';
import { POLICY_TEXT } from '../wording/oracle-text.js';
import { zxidText } from '../wording/values.js';

export function explainOracle(event: OracleEvent, { step: { server }, before }: Transition): string {
  const { id } = server.view;
  switch (event.kind) {
    case 'granted':
      return `The oracle grants ${id}`;
    case 'revoked':
      return `The oracle takes ${id}'s grant back`;
    case 'follower-added':
      return `${id} begins to sync a follower, and stops asking its oracle`;
    case 'follower-dropped':
      return `${id} drops the connection of its follower, which has left`;
    case 'ticked': {
      if (needsOracle(serverOf(before, id)?.view ?? server.view))
        return `${id} has a quorum at a tick by its oracle's grant, so it revalidates nothing`;
      const alone = `${id} finds itself alone at a tick, and asks its oracle again`;
      if (!isLeader(server.view)) return alone;
      const commits = event.committed.length > 0 && `commits zxid ${listOf(event.committed.map(zxidText))}`;
      return `${alone}; it is granted, so it ${commits || 'stays'}`;
    }
  }
}

/** What a step of the handshake or a give-up owes to a grant, and what it does to `needOracle`. */
export function explainGrant({ step, before }: Transition): string {
  const { event } = step;
  const { view } = step.peer ?? step.server;
  const earlier = serverOf(before, view.id)?.view;
  if (!earlier || !isLeader(earlier) || !isRunning(view)) return '';
  if (needsOracle(earlier) && !needsOracle(view)) return `; ${view.id} stops asking its oracle`;
  if (event.kind === 'gave-up' && !needsOracle(view)) return '; it still does not ask its oracle';
  const isAlone =
    event.kind === 'established' || event.kind === 'committed'
      ? event.quorum.length < 2
      : event.kind === 'epoch-reported' && event.result === 'fixed' && earlier.session.counted.length === 0;
  return isAlone && isGranted(view) ? ", on its oracle's grant" : '';
}

/** A clause on why one of those that a calm run leaves `out` cannot join a leader that is a quorum by its grant. */
export function blameGrant(leader: View | undefined, out: readonly View[], setup: Setup): string | undefined {
  if (!leader || !setup.contextOf(leader).majority) return undefined;
  const heeds = (view: View): boolean => heedsOracle(setup.contextOf(view));
  const view = out.find((one) => one.state === 'LOOKING' && !(heeds(one) && needsOracle(one)));
  if (!view) return undefined;
  const why = heeds(view) ? 'it stopped leading with needOracle false' : 'its release ignores oraclePath';
  return `${leader.id} leads alone on its grant, and ${view.id} follows no lone LEADING vote, because ${why}`;
}

/** Why an action is not possible now, as a clause, if the oracle or its policy is the reason. */
export function whyOracleForbids(
  { action, server: id }: Action,
  { servers }: Cluster,
  setup: Setup,
): string | undefined {
  const views = servers.map(({ view }) => view);
  const view = views[setup.ids.indexOf(id)];
  const { oraclePolicy = 'never' } = setup;
  if (action === 'start' && !isRunning(view)) {
    const [other] = grantsInTheWay(id, views, setup);
    return other === undefined ? undefined : `the policy ${oraclePolicy} first takes ${other}'s grant back`;
  }
  if (action === 'give-up' && givesUpAtTick(view) && overridesQuorum(view, setup.contextOf(view)))
    return 'it is alone and granted, so it stays';
  if (action !== 'grant' && action !== 'revoke') return undefined;
  if (!flips(oraclePolicy)) return `under the policy ${oraclePolicy}, grants do not change`;
  if (!setup.quorum.voters.includes(id)) return 'only a voter is granted';
  if (action === 'revoke') return 'it has no grant';
  return isGranted(view)
    ? 'it is granted already'
    : `the policy ${oraclePolicy} grants ${POLICY_TEXT[oraclePolicy]}`;
}
