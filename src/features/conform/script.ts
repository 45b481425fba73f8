// A run of the spec as commands for the driver, each with the answer that the spec expects.

import { ACTIONS, type Step } from '../../../spec/cluster/action.js';
import type { Transition } from '../../../spec/cluster/cluster.js';
import type { Conditions } from '../../../spec/cluster/setup.js';
import { hostOf } from '../../../spec/connections/state.js';
import { sameValue } from '../../../spec/server/canonical-key.js';
import { type Configuration, lastSeen } from '../../../spec/server/configuration.js';
import type { Ensemble, ServerId } from '../../../spec/server/ensemble.js';
import { isLeader } from '../../../spec/server/roles.js';
import { isRunning, type Server, type View } from '../../../spec/server/server.js';
import type { Notification } from '../../../spec/server/vote.js';
import { remembered } from '../../engine/store/memo.js';
import { memberSettings } from '../java/member-settings.js';
import { expectedAnswer, type Mode, voteWords } from './answer.js';
import { oracleLinesAfter, oracleLinesBefore } from './oracle-script.js';

export type SpecStep = Pick<Transition, 'action' | 'step'>;

export interface Line {
  readonly command: string;
  readonly expected: string;
  /** The index of the step that it stands for. */
  readonly at: number;
  readonly server: ServerId;
}

/** Whether the class itself takes this step. The others are crashes, and what goes on between elections. */
export function isElectionStep({ action, step }: SpecStep): boolean {
  return ACTIONS[action.action].inElection || boots(step) || step.event.kind === 'rolled-over';
}

export function modeOf({ network, change }: Partial<Conditions>): Mode | undefined {
  return network === 'tcp' ? network : change?.by;
}

export function ensembleCommand(ensemble: Ensemble, mode?: Mode): string {
  return ['ensemble', ...settingsOf(ensemble), ...(mode ? [`mode=${mode}`] : [])].join(' ');
}

/**
 * No address is ever opened, but each must parse. `isFixed` gives every server the same one, since ZooKeeper
 * takes an address that differs between two configurations for a change.
 */
function settingsOf(ensemble: Ensemble, isFixed = false): string[] {
  const ids = [...ensemble.voters, ...ensemble.observers];
  return memberSettings(ensemble, (id) => {
    const at = isFixed ? 0 : ids.indexOf(id);
    return { quorum: 2000 + at, election: 3000 + at };
  });
}

/**
 * Each configuration as one word, with a space before it. A pending configuration only ever follows an active
 * one.
 */
function configWords(...configs: (Configuration | undefined)[]): string {
  const wordOf = ({ ensemble, version }: Configuration): string =>
    [...settingsOf(ensemble, true), ...(version === 0n ? [] : [`version=${version.toString(16)}`])].join(';');
  return configs.map((config) => (config ? ` ${wordOf(config)}` : '')).join('');
}

/**
 * Server by server, since the driver runs one at a time. That loses nothing: up to the first step that
 * differs, each server is handed exactly the messages that the real senders have sent.
 */
export function scriptOf(steps: readonly SpecStep[], mode?: Mode, ensemble?: Ensemble): Line[] {
  const lives = new Map<ServerId, Line[]>();
  const views = new Map<ServerId, View>();
  for (const [at, specStep] of steps.entries()) {
    const { server: actor, peer, sent, connections } = specStep.step;
    for (const after of peer ? [actor, peer] : [actor]) {
      const { view } = after;
      const before = views.get(view.id);
      const command = (after === actor && commandOf(specStep)) || sideEffectOf(specStep.step, before, view);
      views.set(view.id, view);
      const queued = connections ? hostOf(connections, view.id).recvqueue.length : 0;
      const own = command ? [{ command, expected: expectedAnswer(after, sent, mode, queued) }] : [];
      const lines = ensemble?.oracle
        ? [
            ...oracleLinesBefore(specStep.step, before, view, ensemble),
            ...own,
            ...oracleLinesAfter(specStep.step, view, ensemble),
          ]
        : own;
      for (const line of lines) remembered(lives, view.id, () => []).push({ ...line, at, server: view.id });
    }
  }
  return [...lives.values()].flat();
}

function boots({ event }: Step): boolean {
  return event.kind === 'started' || (event.kind === 'restarted' && event.running);
}

/** Null for a step that the election does not notice. What it changed on disk goes with the next `look`. */
function commandOf({ action: { action, message }, step }: SpecStep): string | null {
  const { id, state, round, lastZxid, disk, currentVote } = step.server.view;
  if (message && (action === 'deliver' || action === 'receive')) return `deliver ${messageWords(message)}`;
  if (action === 'poll') return 'poll';
  if (action === 'finalize' || action === 'timeout') return step.undelivered ? 'timer undelivered' : 'timer';
  if (boots(step))
    return `boot ${id} ${lastZxid} ${disk.currentEpoch}${configWords(disk.config, disk.pending)}`;
  switch (step.event.kind) {
    case 'gave-up':
    case 'rolled-over':
      return `look ${lastZxid} ${disk.currentEpoch}`;
    case 'resumed':
      return `resume ${id} ${round} ${state} ${voteWords(currentVote)}${configWords(disk.config)}`;
    case 'handed-over':
      return 'hand-over';
    default:
      return null;
  }
}

/** What a step of the handshake, or of a reconfig, tells the `QuorumPeer` of a server in it. */
function sideEffectOf(
  { event, server, peer = server }: Step,
  before: View | undefined,
  view: View,
): string | null {
  if (!before || !isRunning(view)) return null;
  const { config } = view.disk;
  const isActivated = !sameValue(before.disk.config, config);
  if (event.kind === 'up-to-date' && view === server.view)
    return `refresh ${event.epoch}${configWords(isActivated ? config : undefined)}`;
  // A learner's vote now names the successor. At the depth `replicated` its leader is not in the step.
  if (event.kind === 'config-activated' && view === server.view && config)
    return `activate ${view.currentVote.leader} ${config.version}${configWords(config)}`;
  const refresh = event.kind === 'established' && view === peer.view ? event.epoch : undefined;
  if (isActivated && config) {
    const zxid = view === peer.view ? view.currentVote.zxid : config.version;
    return `activate ${successorOf(peer)} ${zxid}${configWords(config)}${refresh === undefined ? '' : ` ${refresh}`}`;
  }
  if (refresh !== undefined) return `refresh ${refresh}`;
  return sameValue(before.disk.pending, view.disk.pending)
    ? null
    : `pending${configWords(lastSeen(view.disk))}`;
}

function successorOf({ view }: Server): ServerId {
  return (isLeader(view) ? view.session.successor : undefined) ?? view.id;
}

function messageWords(message: Notification): string {
  return `${message.from} ${message.state} ${voteWords(message)}${configWords(message.config)}`;
}
