import { sameAction } from '../../../spec/cluster/cluster.js';
import { type Edge, NONE } from '../../engine/edge.js';
import type { Machine } from '../../engine/machine.js';
import { EMPTY_INBOX } from '../../engine/network/network.js';
import type { Space, State } from '../../engine/space.js';
import { PairMemo } from '../../engine/store/memo.js';
import { labelOf } from '../../ensemble/model/spec-model.js';

/** Tells which steps the budgets still allow. */
export type Affordable = (edge: Edge) => boolean;

export function affordableIn({ budgets, spentAt }: Space, state: State): Affordable {
  return ({ cost }) => cost === NONE || budgets.left(state[spentAt], cost) > 0;
}

/** The spec under two rule sets, on one numbering. Each method gives the steps that only one of them has. */
export class StepPair {
  private readonly byInput = new PairMemo((node, input) =>
    this.unmatched((machine) => machine.edgesOf(node, input, EMPTY_INBOX)),
  );
  private readonly byPartner = new PairMemo((node, partner) =>
    this.unmatched((machine) => machine.jointEdges(node, partner)),
  );

  constructor(private readonly machines: readonly [Machine, Machine]) {}

  /** `input` is a message, or NONE for what a server does unprompted. */
  on(node: number, input: number): readonly Edge[] {
    return this.byInput.get(node, input);
  }

  with(node: number, partner: number): readonly Edge[] {
    return this.byPartner.get(node, partner);
  }

  /** The steps that only one side can take in this state, whose tallies must be real ones. */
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

  private unmatched(edgesOf: (machine: Machine) => readonly Edge[]): Edge[] {
    const [ours, theirs] = this.machines.map(edgesOf);
    return [...without(ours, theirs), ...without(theirs, ours)];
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
