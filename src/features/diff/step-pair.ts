import { sameAction } from '../../../spec/cluster/cluster.js';
import { type Edge, NONE } from '../../engine/edge.js';
import type { Machine } from '../../engine/machine.js';
import { EMPTY_INBOX } from '../../engine/network/network.js';
import type { Space, State } from '../../engine/space.js';
import { MISSING, PairTable } from '../../engine/store/pair-table.js';
import { labelOf } from '../../ensemble/model/spec-model.js';

/** Tells which steps the budgets still allow. */
export type Affordable = (edge: Edge) => boolean;

export function affordableIn({ budgets, spentAt }: Space, state: State): Affordable {
  return ({ cost }) => cost === NONE || budgets.left(state[spentAt], cost) > 0;
}

/** The spec under two rule sets, on one numbering. Each method gives the steps that only one of them has. */
export class StepPair {
  private readonly lists: (readonly Edge[])[] = [[]];
  private readonly byInput = new PairTable();
  private readonly byPartner = new PairTable();

  constructor(private readonly machines: readonly [Machine, Machine]) {}

  /** `input` is a message, or NONE for what a server does unprompted. */
  on(node: number, input: number): readonly Edge[] {
    return this.unmatched(this.byInput, node, input, (machine) => machine.edgesOf(node, input, EMPTY_INBOX));
  }

  with(node: number, partner: number): readonly Edge[] {
    return this.unmatched(this.byPartner, node, partner, (machine) => machine.jointEdges(node, partner));
  }

  /** Of the steps that can be taken in a state whose tallies are real. */
  in(space: Space, state: State): Edge[] {
    const { network, partners } = space.machine.tables;
    return [...state.subarray(0, space.size)]
      .flatMap((node, actor) => {
        const inputs = [NONE, ...network.offers(state[space.inboxesAt + actor])];
        const partner = partners[node];
        const joint = partner === undefined ? [] : this.with(node, state[partner]);
        return [...inputs.flatMap((input) => this.on(node, input)), ...joint];
      })
      .filter(affordableIn(space, state));
  }

  private unmatched(
    known: PairTable,
    node: number,
    other: number,
    edgesOf: (machine: Machine) => readonly Edge[],
  ): readonly Edge[] {
    let list = known.get(node, other);
    if (list === MISSING) {
      const [ours, theirs] = this.machines.map(edgesOf);
      const edges = [...without(ours, theirs), ...without(theirs, ours)];
      list = known.set(node, other, edges.length === 0 ? 0 : this.lists.push(edges) - 1);
    }
    return this.lists[list];
  }
}

function without(edges: readonly Edge[], others: readonly Edge[]): Edge[] {
  return edges.filter((edge) => !others.some((other) => areSameStep(edge, other)));
}

function areSameStep(a: Edge, b: Edge): boolean {
  return (
    a.to === b.to &&
    a.partnerTo === b.partnerTo &&
    a.historic === b.historic &&
    a.sent.length === b.sent.length &&
    a.sent.every((part, at) => part === b.sent[at]) &&
    sameAction(labelOf(a).action, labelOf(b).action)
  );
}
