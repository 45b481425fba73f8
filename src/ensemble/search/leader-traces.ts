// A run for each server that can be elected or established. Each is kept among a search's witnesses.
import type { Action } from '../../../spec/cluster/action.js';
import { deliverable } from '../../../spec/cluster/cluster.js';
import { begin, type Start } from '../../../spec/cluster/start.js';
import type { Property } from '../../../spec/properties/property.js';
import { type ServerId, serverIds } from '../../../spec/server/ensemble.js';
import { NOBODY } from '../../../spec/server/vote.js';
import type { LeaderTrace } from '../../documents/report-schema.js';
import type { Plan } from '../job/plan.js';
import { type Win, winIn, winName } from '../model/outcomes.js';
import { recordTrace } from '../traces/record.js';
import type { Findings, Witness } from './findings.js';
import { stepsOf } from './witness-trace.js';

export function winProperty(name: string): Property {
  return { name, kind: 'sometimes', claim: name, when: (change) => winIn(change) === name, test: () => true };
}

function winsOf({ conditions }: Start): Win[] {
  const ids = serverIds(conditions.ensemble);
  return (['elected', 'established'] as const).flatMap((stage) => ids.map((server) => ({ stage, server })));
}

export function leaderTracesOf(plan: Plan, { witnesses }: Findings): LeaderTrace[] {
  const { first, ruleSet, budgets, connectionFaults } = plan;
  return winsOf(first).flatMap((win) => {
    const property = winProperty(winName(win));
    const witness = witnesses.get(property.name);
    const transitions = witness && stepsOf(property, witness, ruleSet);
    if (!transitions) return [];
    const { start } = witness;
    const heading = { property: null, searchFrom: start.prefix.length };
    return {
      ...win,
      trace: recordTrace(heading, { start, ruleSet, budgets, connectionFaults, transitions }),
    };
  });
}

/** The wins of a start state that was searched, for one that runs alike under other names. */
export function renamedWins(
  witnesses: Findings['witnesses'],
  start: Start,
  rename: (id: ServerId) => ServerId,
  plan: Plan,
): Map<string, Witness> {
  const renamed = new Map<string, Witness>();
  for (const win of winsOf(start)) {
    const witness = witnesses.get(winName(win));
    if (!witness) continue;
    renamed.set(winName({ ...win, server: rename(win.server) }), {
      start,
      // Of hundreds of start states only a few give a trace, so the steps are worked out on demand.
      get actions() {
        return renamedActions(witness.actions, start, rename, plan);
      },
    });
  }
  return renamed;
}

/** The zxids differ too, so each delivery takes the message that the new run has sent in its place. */
function renamedActions(
  actions: readonly Action[],
  start: Start,
  rename: (id: ServerId) => ServerId,
  { ruleSet }: Plan,
): Action[] {
  const walk = begin(start, ruleSet);
  return actions.map(({ message: old, peer, ...rest }) => {
    const server = rename(rest.server);
    const alike = deliverable(walk.cluster, walk.setup)
      .flatMap(({ to, message }) => (to === server ? message : []))
      .filter(
        ({ from, state, round, leader }) =>
          old?.state === state &&
          old.round === round &&
          rename(old.from) === from &&
          (old.leader === NOBODY ? NOBODY : rename(old.leader)) === leader,
      );
    const message = alike.find(({ peerEpoch }) => peerEpoch === old?.peerEpoch) ?? alike.at(0);
    const action = {
      ...rest,
      server,
      ...(peer !== undefined && { peer: rename(peer) }),
      ...(message && { message }),
    };
    walk.take(action);
    return action;
  });
}
