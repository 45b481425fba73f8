import { sameAction } from '../../../spec/cluster/cluster.js';
import { type Conditions, makeSetup } from '../../../spec/cluster/setup.js';
import type { Server } from '../../../spec/server/server.js';
import { type Edge, NONE } from '../../engine/edge.js';
import { Machine } from '../../engine/machine.js';
import type { AnyModel } from '../../engine/model.js';
import { EMPTY_INBOX } from '../../engine/network/network.js';
import type { Space, State } from '../../engine/space.js';
import { PairMemo } from '../../engine/store/memo.js';
import { labelOf, specModel } from '../../ensemble/model/spec-model.js';
import { GuessedDeliveries } from './guessed-deliveries.js';
import type { Sides } from './sides.js';

/** Finds the inputs on which the two sides may differ. If the search stores tallies, they really do differ. */
export class DifferingInputs {
  /** The spec under each side's rules, on one numbering. */
  private readonly machines: readonly [Machine, Machine];
  private readonly byInput = new PairMemo((node, input) =>
    this.unmatched((machine) => machine.edgesOf(node, input, EMPTY_INBOX)),
  );
  private readonly byPartner = new PairMemo((node, partner) =>
    this.unmatched((machine) => machine.jointEdges(node, partner)),
  );
  private readonly guessed: GuessedDeliveries | null;

  /**
   * Both machines run the guide's rules: `real` is the spec, and `searched` is the spec or its tally-free
   * model.
   */
  constructor(
    real: Machine,
    private readonly searched: Machine,
    conditions: Conditions,
    sides: Sides,
    private readonly poll: () => void,
  ) {
    const other = specModel(makeSetup(conditions, sides.other), sides.budgets);
    this.machines = [real, new Machine(other as AnyModel, real.tables)];
    this.guessed = searched === real ? null : new GuessedDeliveries(searched, conditions, sides, poll);
  }

  /** An input is a message, or NONE for the steps that a server takes unprompted, which read no tally. */
  inputsOf(node: number, inbox: number, isAllowed: Allowed): number[] {
    const { network, nodes } = this.searched.tables;
    const guessed = (nodes.values[node] as Server).view.state === 'LOOKING' && this.guessed;
    this.poll();
    return [NONE, ...network.offers(inbox)].filter((input) =>
      guessed && input !== NONE
        ? guessed.mayDiffer(node, input, inbox)
        : this.on(node, input).some(isAllowed),
    );
  }

  /** The steps that only one side has on this input. */
  on(node: number, input: number): readonly Edge[] {
    return this.byInput.get(node, input);
  }

  /** The joint steps with this partner that only one side has. */
  with(node: number, partner: number): readonly Edge[] {
    return this.byPartner.get(node, partner);
  }

  /** The steps that only one side can take in this state, whose tallies must be real ones. */
  in(space: Space, state: State): Edge[] {
    const { network, partners } = space.machine.tables;
    return [...state.subarray(0, space.size)].flatMap((node, actor) => {
      const inputs = [NONE, ...network.offers(state[space.inboxesAt + actor])];
      const partner = partners[node];
      const joint = partner === undefined ? [] : this.with(node, state[partner]);
      const edges = [...inputs.flatMap((input) => this.on(node, input)), ...joint];
      return edges.filter(allowedIn(space, state, actor));
    });
  }

  private unmatched(edgesOf: (machine: Machine) => readonly Edge[]): Edge[] {
    const [ours, theirs] = this.machines.map(edgesOf);
    return [...without(ours, theirs), ...without(theirs, ours)];
  }
}

/** Tells which of a server's steps are within the budgets, and pass their guards. */
type Allowed = (edge: Edge) => boolean;

export function allowedIn(space: Space, state: State, actor: number): Allowed {
  return (edge) => space.allows(state, edge, actor);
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
