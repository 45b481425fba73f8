// Every distinct step of one server, a state and an input, that an exhaustive search of an ensemble meets.
import { type Budgets, FAULTS } from '../../../spec/cluster/setup.js';
import { begin, type Start } from '../../../spec/cluster/start.js';
import type { RunRules } from '../../../spec/releases/mix.js';
import type { Edge } from '../../engine/edge.js';
import { Machine } from '../../engine/machine.js';
import { Pacer } from '../../engine/pacer.js';
import { Search } from '../../engine/search.js';
import { Space } from '../../engine/space.js';
import { Tables } from '../../engine/tables.js';
import { labelOf, specModel } from '../../ensemble/model/spec-model.js';
import type { SpecStep } from './script.js';

/** Odd rules, such as the vote order of 3.4.0, make a search huge or endless. The report says if one is stopped. */
const MAX_DISTINCT_STEPS = 300_000;
const MAX_STATES = 100_000;

export interface DistinctSteps {
  readonly complete: boolean;
  readonly count: number;
  /** Each is one server's steps from its start. Together they take every distinct step. */
  readonly walks: readonly (readonly SpecStep[])[];
}

/**
 * The engine works out each distinct step once, so its memo is the answer. Tallies are stored, and the
 * generic reductions hide no server state and no message: a test holds it to a plain search.
 */
export async function distinctSteps(
  start: Start,
  budgets: Budgets,
  ruleSet: RunRules,
): Promise<DistinctSteps> {
  const { setup, cluster } = begin(start, ruleSet);
  const model = specModel(setup, budgets);
  const machine = new Machine(model, new Tables(model, 'any'));
  // The pacer's looks depend on the clock, so it only ends a single state's work that runs away.
  const pacer = new Pacer(() => machine.edges.length > 2 * MAX_DISTINCT_STEPS);
  const space = new Space(machine, {
    size: setup.ids.length,
    budgets: FAULTS.map((fault) => budgets[fault]),
    fold: true,
    replies: true,
    poll: pacer.poll,
  });
  const first = space.begin({ nodes: cluster.servers, history: cluster.history, mail: [] });
  const search = new Search(space, first, true);
  const isDone = (): boolean =>
    machine.edges.length > MAX_DISTINCT_STEPS || search.visited.length > MAX_STATES;
  const complete = await search.run({ isDone }, pacer);
  // A crash is no step of the class, and leads back to where every walk begins.
  const edges = machine.edges.filter((edge) => labelOf(edge).action.action !== 'crash');
  const walks = coveringWalks(edges, [...first.subarray(0, space.size)]);
  return { complete, count: edges.length, walks: walks.map((walk) => walk.map(labelOf)) };
}

/** The tallies are local variables of the class, so a state can be reached only by taking steps to it. */
function coveringWalks(edges: readonly Edge[], roots: readonly number[]): Edge[][] {
  const untaken = new Map<number, Edge[]>();
  for (const edge of edges) {
    const list = untaken.get(edge.from) ?? [];
    // Taken from the end, so the steps that stay in a state come before one that leaves it.
    if (edge.to === edge.from) list.push(edge);
    else list.unshift(edge);
    untaken.set(edge.from, list);
  }
  const paths = new Map<number, readonly Edge[]>(roots.map((root) => [root, []]));
  for (const [node, path] of paths) {
    for (const edge of untaken.get(node) ?? []) if (!paths.has(edge.to)) paths.set(edge.to, [...path, edge]);
  }

  const walks: Edge[][] = [];
  for (const [node, path] of paths) {
    while (untaken.get(node)?.length) {
      const walk = [...path];
      for (let edge = untaken.get(node)?.pop(); edge; edge = untaken.get(edge.to)?.pop()) walk.push(edge);
      walks.push(walk);
    }
  }
  return walks;
}
