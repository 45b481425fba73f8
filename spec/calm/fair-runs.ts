// What `--schedules all` allows: any order of deliveries, handshake steps and turns, with timers still in the
// order of their lengths. This judges one run. The search for such runs is in src/ensemble/recovery.
import { ACTIONS } from '../cluster/action.js';
import { dueToGiveUp, isSettled, sendsChatter, urgentAction } from '../cluster/calm.js';
import { type Cluster, sameEnvelope, type Transition } from '../cluster/cluster.js';
import type { Setup } from '../cluster/setup.js';
import { sameValue } from '../server/canonical-key.js';
import type { ServerId } from '../server/ensemble.js';
import { isRunning, type View } from '../server/server.js';
import type { Envelope } from '../server/vote.js';
import { repeats, shapeOf } from './repeats.js';

/** A state of a calm run, with the mail that must arrive before any timer fires. */
interface Moment {
  readonly cluster: Cluster;
  readonly mail: readonly Envelope[];
}

/**
 * Whether these steps are a calm run that never settles: it is stuck at its end, or its steps from `loop` on
 * are a fair cycle. Old mail may arrive before the first timer fires, and need not.
 */
export function neverSettles(
  start: Cluster,
  steps: readonly Transition[],
  loop: number | undefined,
  setup: Setup,
): boolean {
  const moments: Moment[] = [{ cluster: start, mail: [] }];
  for (const [at, transition] of steps.entries()) {
    if (!isInOrder(steps, at, moments[at], setup)) return false;
    moments.push(momentAfter(moments[at], transition, setup));
  }
  const last = moments[steps.length];
  if (moments.some((moment) => isIdle(moment, setup) && isSettled(viewsOf(moment), setup))) return false;
  if (loop === undefined) return isIdle(last, setup) && waitingForTimers(last, setup).length === 0;
  const [cycle, during] = [steps.slice(loop), moments.slice(loop)];
  if (cycle.length === 0 || !comesRound(moments[loop], last, steps)) return false;

  const idle = during.filter((moment) => isIdle(moment, setup));
  if (idle.length === 0) {
    const arrives = (envelope: Envelope): boolean =>
      cycle.some(({ action: { server: to, message } }) => message && sameEnvelope(envelope, { to, message }));
    return during.every(({ mail }) => mail.length > 0) && last.mail.every(arrives);
  }
  const timers = cycle.filter(({ action }) => action.action === 'timeout' || action.action === 'give-up');
  const isStarved = (id: ServerId): boolean =>
    !timers.some(({ action }) => action.server === id) &&
    idle.every((moment) => waitingForTimers(moment, setup).includes(id));
  return timers.length > 0 && !setup.ids.some(isStarved);
}

function isInOrder(steps: readonly Transition[], at: number, moment: Moment, setup: Setup): boolean {
  const { action, server } = steps[at].action;
  // Several servers may resend at one time.
  if (action === 'deliver' || (action === 'timeout' && steps[at - 1]?.action.action === 'timeout'))
    return true;
  if (moment.mail.length > 0) return false;
  const urgent = urgentAction(moment.cluster.servers, setup);
  if (action === 'finalize') return true;
  if (ACTIONS[action].part === 'handshake') return urgent?.action !== 'finalize';
  if (ACTIONS[action].part === 'oracle') return urgent?.action === action;
  if (urgent) return false;
  if (action === 'timeout') return true;
  const isDue = action === 'give-up' && dueToGiveUp(viewsOf(moment), setup).includes(server);
  return isDue && areResendsFutile(steps.slice(0, at), moment);
}

/** Whether every LOOKING server has just resent, and that has changed nothing. */
function areResendsFutile(steps: readonly Transition[], moment: Moment): boolean {
  const looking = lookingIn(moment);
  if (looking.length === 0) return true;
  const end = steps.findLastIndex(({ action }) => action.action !== 'deliver') + 1;
  const resends = steps.slice(Math.max(0, end - looking.length), end);
  return (
    looking.every((id) =>
      resends.some(({ action }) => action.action === 'timeout' && action.server === id),
    ) && sameValue(withoutSupporters(resends[0].before), withoutSupporters(moment.cluster))
  );
}

function momentAfter({ mail }: Moment, { action, step, after }: Transition, setup: Setup): Moment {
  const { server: to, message } = action;
  const left = mail.filter((envelope) => !message || !sameEnvelope(envelope, { to, message }));
  const sent = step.sent
    .slice(sendsChatter(step, setup) ? 1 : 0)
    .filter((envelope) => after.servers.some(({ view }) => view.id === envelope.to && isRunning(view)))
    .filter((envelope) => !left.some((other) => sameEnvelope(other, envelope)));
  return { cluster: after, mail: [...left, ...sent] };
}

function comesRound(earlier: Moment, later: Moment, steps: readonly Transition[]): boolean {
  const hasReset = steps.some(({ step }) => step.server.view.round < 0);
  const [before, after] = [earlier, later].map(({ cluster }) =>
    shapeOf(withoutSupporters(cluster), hasReset),
  );
  const hasAllOf = (a: Moment, b: Moment): boolean =>
    b.mail.every((envelope) => a.mail.some((other) => sameEnvelope(other, envelope)));
  return repeats(before, after) && hasAllOf(earlier, later) && hasAllOf(later, earlier);
}

/** No step reads them. */
function withoutSupporters({ servers }: Cluster): Cluster['servers'] {
  return servers.map(({ view, ballots }) => ({ view, ballots: { ...ballots, supporters: [] } }));
}

/** Only a resend or a give-up can come next. */
function isIdle({ cluster, mail }: Moment, setup: Setup): boolean {
  return mail.length === 0 && !urgentAction(cluster.servers, setup);
}

function waitingForTimers(moment: Moment, setup: Setup): ServerId[] {
  return [...lookingIn(moment), ...dueToGiveUp(viewsOf(moment), setup)];
}

function lookingIn(moment: Moment): ServerId[] {
  return viewsOf(moment).flatMap(({ id, state }) => (state === 'LOOKING' ? id : []));
}

function viewsOf({ cluster }: Moment): View[] {
  return cluster.servers.map(({ view }) => view);
}
