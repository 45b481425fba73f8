import { type Conditions, makeSetup } from '../../../spec/cluster/setup.js';
import type { Server } from '../../../spec/server/server.js';
import { NONE } from '../../engine/edge.js';
import { Machine } from '../../engine/machine.js';
import type { AnyModel } from '../../engine/model.js';
import { specModel } from '../../ensemble/model/spec-model.js';
import { GuessedDeliveries } from './guessed-deliveries.js';
import type { Sides } from './sides.js';
import { type Affordable, StepPair } from './step-pair.js';

/** Finds the inputs on which the two sides may differ. If the search stores tallies, they really do differ. */
export class DifferingInputs {
  readonly pair: StepPair;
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
    const other = specModel(makeSetup(conditions, sides.other.rules), sides.budgets);
    this.pair = new StepPair([real, new Machine(other as AnyModel, real.tables)]);
    this.guessed = searched === real ? null : new GuessedDeliveries(searched, conditions, sides, poll);
  }

  /** An input is a message, or NONE for the steps that a server takes unprompted, which read no tally. */
  inputsOf(node: number, inbox: number, isAffordable: Affordable): number[] {
    const { network, nodes } = this.searched.tables;
    const guessed = (nodes.values[node] as Server).view.state === 'LOOKING' && this.guessed;
    this.poll();
    return [NONE, ...network.offers(inbox)].filter((input) =>
      guessed && input !== NONE
        ? guessed.mayDiffer(node, input, inbox)
        : this.pair.on(node, input).some(isAffordable),
    );
  }
}
