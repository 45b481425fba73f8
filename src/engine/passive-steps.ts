import { type Edge, NONE } from './edge.js';
import type { EdgeListener, Space, State } from './space.js';
import type { Visited } from './visited.js';

/**
 * Leaves out a passive node's step if an ancestor of the state offered the same one. No other node's step
 * reads a passive node, so taking the step at the ancestor, and the others' steps after it, ends in the same
 * place. It is a sleep set that is worked out from the path, and so needs no room in the states.
 */
export class PassiveSteps {
  private readonly ancestor: State;
  /** By state: true if only its independent steps were taken, so that it offered no passive step. */
  private readonly partlyExpanded: boolean[] = [];
  private readonly offered: Edge[] = [];

  constructor(
    private readonly space: Space,
    private readonly visited: Visited,
    private readonly passive: readonly number[],
  ) {
    this.ancestor = new Int32Array(space.width);
  }

  noteExpansion(id: number, isPartlyExpanded: boolean): void {
    while (this.partlyExpanded.length <= id) this.partlyExpanded.push(false);
    this.partlyExpanded[id] = isPartlyExpanded;
  }

  /** As `Space.forEachEdge`, without the steps that an ancestor offered. */
  forEachEdge(state: State, id: number, listener: EdgeListener): void {
    const { offered, passive } = this;
    this.readOffers(state, id);
    this.space.forEachEdge(state, (edge, actor) => {
      const wasOffered =
        passive.includes(actor) && isPrivate(edge) && offered.some((one) => areAlike(one, edge));
      if (!wasOffered) listener(edge, actor);
    });
  }

  private readOffers(state: State, id: number): void {
    const { space, visited, ancestor, offered, passive } = this;
    offered.length = 0;
    let at = visited.parentOf(id);
    while (at !== NONE && this.partlyExpanded[at]) at = visited.parentOf(at);
    if (at === NONE) return;
    visited.read(at, ancestor);
    // Two passive nodes must not each leave their step to the other's, so none may have moved in between.
    if (!space.budgets.areSpent(ancestor[space.spentAt])) return;
    if (passive.some((actor) => ancestor[actor] !== state[actor])) return;
    for (const actor of passive) space.forEachEdgeOf(actor, ancestor, this.note);
  }

  private readonly note: EdgeListener = (edge) => {
    if (isPrivate(edge)) this.offered.push(edge);
  };
}

/** Whether the step waits for no other node, changes none, and takes nothing away from one. */
function isPrivate({ historic, isConditional, dropsOwnMail, partnerTo, partnerFrom }: Edge): boolean {
  return !historic && !isConditional && !dropsOwnMail && partnerTo === partnerFrom;
}

function areAlike(a: Edge, b: Edge): boolean {
  return a.to === b.to && a.sent.length === b.sent.length && a.sent.every((word, at) => word === b.sent[at]);
}
