// The handshake compares a learner's zxids with its leader's, and two labels may stand for one zxid.
import { sameValue } from '../../../../spec/server/canonical-key.js';
import type { Server } from '../../../../spec/server/server.js';
import type { Zxid } from '../../../../spec/server/zxid.js';
import type { ModelStep, SpecModel } from '../../model/spec-model.js';
import { CannotShare, type Case, type Labels } from './labels.js';

/** From a label to another that stands for the same zxid. */
type Merging = ReadonlyMap<Zxid, Zxid>;

/**
 * The joint steps of a learner and its leader, for each way in which their labels can tie. Once labels
 * that tie are made equal, they compare just as the real zxids do, so those steps are the true ones.
 */
export function jointCases(
  model: SpecModel,
  labels: Labels,
  learner: Server,
  leader: Server,
): Case<readonly ModelStep[]>[] {
  const untied = model.actWith(learner, leader);
  const [ours, theirs] = [learner, leader].map((server) => labelsIn(server, labels));
  return labels.cases(() => {
    const merging = mergingOf([...new Set([...ours, ...theirs])], theirs, labels);
    if (merging.size === 0) return untied;
    const tied = model.actWith(merged(learner, merging), merged(leader, merging));
    // Most steps compare no zxids. Keeping their labels as they are keeps the states few.
    const isAlike = (step: ModelStep, at: number): boolean =>
      sameValue(effectOf(step, merging), effectOf(tied[at], merging));
    return untied.length === tied.length && untied.every(isAlike) ? untied : tied;
  });
}

/** The model with the joint steps of every start state on offer. */
export function withEveryJointCase(model: SpecModel, labels: Labels): SpecModel {
  return {
    ...model,
    actWith(learner, leader) {
      const cases = jointCases(model, labels, learner, leader).map(({ result }) => result);
      // A state with a step on offer has its calm run left to the next, which must hold for every start state.
      if (new Set(cases.map(({ length }) => length === 0)).size > 1)
        throw new CannotShare('start states disagree about whether the handshake has a step to take');
      return [...new Set(cases.flat())];
    },
  };
}

/** Labels that tie are neighbours. They become the leader's, which a sync gives the learner anyway. */
function mergingOf(present: Zxid[], leaders: readonly Zxid[], labels: Labels): Merging {
  const ties: Zxid[][] = [];
  for (const label of present.sort((a, b) => Number(a - b))) {
    const last = ties.at(-1);
    if (last && labels.areTied(last[0], label)) last.push(label);
    else ties.push([label]);
  }
  return new Map(
    ties.flatMap((tie) => {
      const kept = tie.find((label) => leaders.includes(label)) ?? tie[0];
      return tie.filter((label) => label !== kept).map((label) => [label, kept] as const);
    }),
  );
}

function effectOf({ node, partner, independent, label }: ModelStep, merging: Merging): unknown {
  const { action } = label.action;
  return [action, independent, merged(node, merging), partner && merged(partner, merging)];
}

function labelsIn(server: Server, labels: Labels): Zxid[] {
  const found = new Set<Zxid>();
  withZxids(server, (zxid) => {
    found.add(zxid);
    return zxid;
  });
  return [...found].filter((zxid) => labels.isLabel(zxid));
}

function merged(server: Server, merging: Merging): Server {
  return withZxids(server, (zxid) => merging.get(zxid) ?? zxid);
}

/** Votes are left as they are, because `Labels` answers every question about them. */
function withZxids({ view, ballots }: Server, map: (zxid: Zxid) => Zxid): Server {
  const { proposal, currentVote, ...data } = view;
  return { view: { ...mapZxids(data, map), proposal, currentVote }, ballots };
}

/** It hands back the very same object for each part that has not changed. */
function mapZxids<Value>(value: Value, map: (zxid: Zxid) => Zxid): Value {
  if (typeof value === 'bigint') return map(value) as Value;
  if (typeof value !== 'object' || value === null) return value;
  let result = value;
  for (const field in value) {
    const mapped = mapZxids(value[field], map);
    if (mapped === value[field]) continue;
    if (result === value) result = (Array.isArray(value) ? [...value] : { ...value }) as typeof value;
    result[field] = mapped;
  }
  return result;
}
