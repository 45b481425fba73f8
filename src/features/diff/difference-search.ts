import type { Action } from '../../../spec/cluster/action.js';
import { sameAction } from '../../../spec/cluster/cluster.js';
import type { Start } from '../../../spec/cluster/start.js';
import { type Edge, NONE } from '../../engine/edge.js';
import { Pacer } from '../../engine/pacer.js';
import { quietClosure } from '../../engine/quiet-closure.js';
import { shrink } from '../../engine/shrink-path.js';
import type { State } from '../../engine/space.js';
import { TupleStore } from '../../engine/store/tuple-store.js';
import { stepsTo, type Unfolded } from '../../engine/unfolding.js';
import type { Reduction } from '../../ensemble/job/job.js';
import { labelOf } from '../../ensemble/model/spec-model.js';
import { EnsembleSearch, ensembleSystem } from '../../ensemble/reductions/ensemble-search.js';
import { allowedIn, DifferingInputs } from './differing-inputs.js';
import { type SharedLimits, Stopped } from './shared-limits.js';
import type { Sides } from './sides.js';

/** A spurious difference, which no real tally has, recurs in state after state. It gets this many tries. */
const MAX_TRIES = 8;

/** Real steps whose last one differs, or `same`, or `open` if a state or a possible difference is unsettled. */
export type Searched = readonly Action[] | 'same' | 'open';

/** Searches the guide from one start state, and compares every step that any of its states allows. */
export class DifferenceSearch {
  private readonly pacer = new Pacer(() => this.catchUp());
  private readonly ensemble: EnsembleSearch;
  private readonly differingInputs: DifferingInputs;
  /** States that were expanded and are not yet compared. Taking them in order keeps the result fixed. */
  private readonly backlog: number[] = [];
  /** Each combination of a node, its inbox and the budgets spent that has been compared. */
  private readonly compared = new TupleStore(3);
  private readonly tries = new Map<string, number>();
  private found: Unfolded | null = null;
  private statesCompared = 0;

  constructor(
    start: Start,
    sides: Sides,
    reductions: ReadonlySet<Reduction>,
    private readonly limits: SharedLimits,
  ) {
    this.ensemble = new EnsembleSearch(
      ensembleSystem(start, { ruleSet: sides.guide, budgets: sides.budgets }, reductions),
      this.pacer.poll,
    );
    const { real, space } = this.ensemble;
    this.differingInputs = new DifferingInputs(real, space.machine, start.conditions, sides, limits.poll);
  }

  async run(maxStates: number): Promise<Searched> {
    const { limits, backlog } = this;
    const limit = Math.min(maxStates, limits.statesLeft);
    const isOverLimit = (): boolean => this.statesCompared + backlog.length >= limit;
    const isCovered = await this.ensemble.search.run(
      { onExpand: (_, id) => void backlog.push(id), isDone: () => this.found !== null || isOverLimit() },
      this.pacer,
    );
    await this.compareBacklog();
    limits.spend(this.statesCompared);
    if (this.found) return this.actionsThrough(this.found);
    if (!isCovered && limit < maxStates) throw new Stopped('max-states');
    return isCovered && this.tries.size === 0 ? 'same' : 'open';
  }

  /** Runs at each pause of the search. It never asks for a stop: a limit that is passed throws instead. */
  private async catchUp(): Promise<false> {
    await this.compareBacklog();
    if (!this.found) this.limits.requireWithinLimits(this.statesCompared);
    return false;
  }

  private async compareBacklog(): Promise<void> {
    for (const id of this.backlog.splice(0)) {
      if (this.found) return;
      this.statesCompared++;
      this.found = await this.compare(id);
    }
  }

  /** A real state in which the two sides have different steps, if this one leads to any. */
  private async compare(id: number): Promise<Unfolded | null> {
    const { search, space, tables, unfolding } = this.ensemble;
    const state = search.stateOf(id);
    for (let actor = 0; actor < space.size; actor++) {
      const node = state[actor];
      const partner = tables.partners[node];
      const isAllowed = allowedIn(space, state, actor);
      // At the depth `replicated` a learner's faults are joint steps, so the budgets bear on these too.
      const differsJointly =
        partner !== undefined && this.differingInputs.with(node, state[partner]).some(isAllowed);
      const reached = differsJointly && this.mayTry(`${node}+${state[partner]}`) && unfolding.reach(id);
      if (reached) return reached;

      const known = this.compared.size;
      const cell = Int32Array.of(node, state[space.inboxesAt + actor], state[space.spentAt]);
      if (this.compared.intern(cell) < known && !this.mayDifferByGuard(node)) continue;
      const candidates = await this.limits.paced(() => this.differingInputsOf(state, actor));
      const inputs = candidates.filter((input) => this.mayTry(`${node}:${input}`));
      const end = inputs.length > 0 && (await this.limits.paced(() => this.confirm(id, actor, inputs)));
      if (end) return end;
    }
    return null;
  }

  /** A guard reads the other servers, so such a node must be compared anew in each state. */
  private mayDifferByGuard(node: number): boolean {
    return this.differingInputs.on(node, NONE).some(({ isConditional }) => isConditional);
  }

  /** A folded state stands for all that its servers can become by quiet steps. */
  private differingInputsOf(state: State, actor: number): number[] {
    const { space } = this.ensemble;
    const inbox = state[space.inboxesAt + actor];
    const nodes = space.folding
      ? [...quietClosure(space.machine, state[actor], inbox).keys()]
      : [state[actor]];
    const isAllowed = allowedIn(space, state, actor);
    return [...new Set(nodes.flatMap((node) => this.differingInputs.inputsOf(node, inbox, isAllowed)))];
  }

  private mayTry(input: string): boolean {
    const tries = (this.tries.get(input) ?? 0) + 1;
    this.tries.set(input, tries);
    return tries <= MAX_TRIES;
  }

  private confirm(id: number, actor: number, inputs: readonly number[]): Unfolded | null {
    const { space, unfolding } = this.ensemble;
    const reached = unfolding.reach(id);
    if (!reached) return null;
    const isAllowed = allowedIn(space, reached.state, actor);
    const quiet = unfolding.quietlyBecome(reached.state, actor, (node) => {
      this.limits.poll();
      return inputs.some((input) => this.differingInputs.on(node, input).some(isAllowed));
    });
    return quiet && unfolding.extend(reached, quiet, actor);
  }

  /** The actions that lead to a difference and show it, without the steps that it does not need. */
  private actionsThrough(end: Unfolded): Action[] {
    const { plain, system, setup } = this.ensemble;
    const differing = (state: State): Edge[] => this.differingInputs.in(plain, state);
    const [edge] = differing(end.state);
    const last = { edge, actor: setup.ids.indexOf(labelOf(edge).action.server) };
    const first = plain.begin(system);
    const path = shrink(plain, first, stepsTo(end, last), {
      sameInput: (a, b) => sameAction(labelOf(a).action, labelOf(b).action),
      isMet: (state) => differing(state).length > 0,
    });
    const state = first.slice();
    for (const hop of path) plain.apply(state.slice(), hop.edge, hop.actor, state);
    return [...path.map((hop) => hop.edge), differing(state)[0]].map((taken) => labelOf(taken).action);
  }
}
